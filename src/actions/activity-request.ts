import type { ActivityRequest } from '../activity/request';
import type { Snapshot } from '../claude/snapshot';
import { verdictOf } from '../suggestions/verdict';

export function activityRequest(folder: string, snapshot: Snapshot, version: string | undefined, recording: boolean): ActivityRequest {
  const { state, streak = 0 } = verdictOf(snapshot, Date.now(), version);
  const running = snapshot.running.map(({ session }) => session);
  return { configDir: snapshot.locations.configDir, folder, running, state, savedStreak: streak, version, recording };
}
