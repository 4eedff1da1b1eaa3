import { type Conditions, countOf, repeatsSuggestions, requestsOf, suggestionCost } from '../cost';
import type { Remark } from '../finding';
import type { Judged } from '../judge';
import { actOf } from './wording';

export function suggestionRetry(hook: Judged, conditions: Conditions): Remark | undefined {
  if (!hook.guarded || !hook.reachesSuggestion || hook.isModel || !repeatsSuggestions(conditions)) return undefined;
  const { requestsPerSubagent } = requestsOf([hook], conditions);
  return {
    rule: 'suggestion-retry',
    severity: 'warning',
    message:
      `${actOf(hook, hook.suggestion.first === 'always')} once, and does so for prompt suggestions too. ` +
      `${suggestionCost(hook, conditions)} A subagent takes up to ${countOf(requestsPerSubagent)}.`,
    trail: hook.behaviour.answer?.trail,
  };
}
