import type { Problem } from '../../claude/json-document';
import type { Plugin } from '../../claude/plugins';
import type { Remark } from '../finding';
import type { Judged } from '../judge';

const remark = (message: string, trail?: Remark['trail']): Remark => ({
  rule: 'not-checked',
  severity: 'information',
  message: `Not checked: ${message}`,
  trail,
});

export function notChecked({ continues, behaviour: { unread }, invocation }: Judged): Remark | undefined {
  if (continues !== 'unknown') return undefined;
  const advice = invocation ? ' "Test Hook" runs it and shows what Claude Code would do.' : '';
  return remark(
    `${unread?.reason ?? 'its code could not be followed'}. This hook may or may not keep agents going.${advice}`,
    unread?.trail,
  );
}

export const fileNotChecked = ({ reason }: Problem): Remark => remark(`this file ${reason}.`);

export const pluginNotChecked = ({ id, root }: Plugin): Remark =>
  remark(`the plugin ${id} is enabled, but its folder ${root} is not here. In a container, the path may be the host's.`);
