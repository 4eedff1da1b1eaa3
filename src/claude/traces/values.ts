// Traces have no schema, and change between releases: every value is checked where it is read.
import { type JsonObject, objectOr } from '../json-document';

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
}

export const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const countOf = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0);

export function parseObject(json: string): JsonObject | undefined {
  // Spares an exception for each line of a file in another format.
  if (!json.endsWith('}')) return undefined;
  try {
    return objectOr(JSON.parse(json));
  } catch {
    return undefined;
  }
}

export function tokensOf(usage: unknown): Tokens {
  const fields = objectOr(usage);
  return {
    inputTokens: countOf(fields.input_tokens),
    outputTokens: countOf(fields.output_tokens),
    cacheReadTokens: countOf(fields.cache_read_input_tokens),
    cacheWriteTokens: countOf(fields.cache_creation_input_tokens),
  };
}
