import type { Tokens } from '../claude/traces/values';

/** A number, and whether the traces prove it. */
export interface Figure {
  value: number;
  counted: boolean;
}

export const sumOf = (figures: Figure[]): Figure => ({
  value: figures.reduce((sum, { value }) => sum + value, 0),
  counted: figures.every(({ counted }) => counted),
});

export const allTokens = (tokens: Tokens): number =>
  tokens.inputTokens + tokens.outputTokens + tokens.cacheReadTokens + tokens.cacheWriteTokens;

export const grouped = (value: number): string => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');

export function rounded(value: number): string {
  const [size, unit] = value >= 999.5e6 ? [1e9, 'B'] : value >= 999_500 ? [1e6, 'M'] : value >= 10_000 ? [1e3, 'k'] : [];
  return size ? `${Number((value / size).toPrecision(3))}${unit}` : grouped(value);
}

/** An estimate carries a tilde. */
export const written = ({ value, counted }: Figure, format = grouped): string => `${counted ? '' : '~'}${format(value)}`;

export const writtenWith = (figure: Figure, noun: string, format = grouped): string =>
  `${written(figure, format)} ${noun}${figure.value === 1 ? '' : 's'}`;
