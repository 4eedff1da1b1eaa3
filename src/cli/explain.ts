import { asJson, oneLine } from './plain-text';
import { applyFilters } from '../suggestions/filters';

export function explain(text: string, json: boolean, version?: string): string {
  const { shown, filter, because } = applyFilters(text, version);
  if (json) return asJson({ shown, filter, because: because ?? null });
  return shown === null ? `Dropped by the ${filter} filter: ${because}.` : `Shown as: ${oneLine(shown)}`;
}
