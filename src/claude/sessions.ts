/** An open conversation, from `<config>/sessions/<pid>.json`. */
export interface Session {
  pid: number;
  sessionId: string;
  cwd: string;
  version?: string;
  startedAt: number;
}
