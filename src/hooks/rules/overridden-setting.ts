import type { Reading } from '../../claude/snapshot';
import { describe } from '../../suggestions/status';
import { overriderOf, type Switches } from '../../suggestions/switches';
import type { Remark } from '../finding';

export function overriddenSetting(reading: Reading, switches: Switches): Remark | undefined {
  const winner = overriderOf(reading, switches);
  return (
    winner && {
      rule: 'overridden-setting',
      severity: 'information',
      message: `This switch has no effect here, because ${describe(winner)}.`,
      trail: winner.at && [{ at: winner.at, note: 'This one wins' }],
    }
  );
}
