import type { Session } from '../claude/sessions';

export interface ActivityRequest {
  configDir: string;
  /** The workspace folder whose conversations are wanted. */
  folder: string;
  /** Open conversations, in any folder. */
  running: Session[];
  /** The state of a conversation started now. */
  state: 'on' | 'backed-off' | 'always-on' | 'off' | 'unavailable' | 'not-found' | 'unknown';
  /** When the file that decides the state was last saved. A conversation that began earlier may have had another state. */
  stateSince?: number;
  savedStreak: number;
  version?: string;
  /** The recording hook is in effect. */
  recording: boolean;
  /** A debug log that the user opened, shown in place of the folder's conversations. */
  debugLog?: string;
}
