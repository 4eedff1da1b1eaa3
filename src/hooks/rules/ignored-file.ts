import type { Problem } from '../../claude/json-document';
import type { Remark } from '../finding';
import type { HookSource } from '../source';

export function ignoredFile({ reason }: Problem, { plugin, json }: HookSource): Remark | undefined {
  // The user cannot mend an installed plugin, so its file is worth a finding only where it concerns this event.
  if (plugin?.cached && !json?.text.includes('SubagentStop')) return undefined;
  return {
    rule: 'ignored-file',
    severity: 'error',
    message: `Claude Code skips this whole file, because it ${reason}. None of its ${plugin ? 'hooks run' : 'settings or hooks apply'}.`,
  };
}
