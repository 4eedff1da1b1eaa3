import type { ActivityRequest } from '../activity/request';
import type { Snapshot } from '../claude/snapshot';
import { verdictOf } from '../suggestions/verdict';

export function activityRequest(
  folder: string,
  snapshot: Snapshot,
  version: string | undefined,
  recording: boolean,
): ActivityRequest {
  const { state, streak = 0, decidedBy } = verdictOf(snapshot, Date.now(), version);
  const running = snapshot.running.map(({ session }) => session);
  const stateSince = decidedBy.reading?.changedAt;
  return { configDir: snapshot.locations.configDir, folder, running, state, stateSince, savedStreak: streak, version, recording };
}
