import { type Change, changeSetting } from '../claude/changes';
import { Disk, statOf } from '../claude/disk';
import { keepOutOfCommits } from '../claude/git';
import type { Surroundings } from '../claude/locations';
import { Refusal } from '../claude/refusal';
import { readSettingsFile, type Scope } from '../claude/settings';
import { locationsOf } from '../claude/snapshot';

export type WritableScope = Exclude<Scope, 'managed'>;

export interface Writing {
  surroundings: Surroundings;
  /** Throws when the file must not be written now, such as while an editor holds unsaved changes to it. */
  beforeWrite?: (file: string) => void;
}

export function fileFor(surroundings: Surroundings, scope: WritableScope): string {
  const locations = locationsOf(surroundings);
  return scope === 'local' ? locations.local[0] : locations[scope];
}

/** The file in which one person's choice beats the one that decides now. The project file is the team's, so it is never that. */
export function personalFile(surroundings: Surroundings, deciding: { origin: string; file?: string } | undefined): string {
  if (deciding?.origin === 'local' && deciding.file) return deciding.file;
  return fileFor(surroundings, deciding?.origin === 'project' ? 'local' : 'user');
}

/** Sets a key in a file that Claude Code obeys. A write to one that it skips would only seem to work. */
export async function writeSetting(
  { surroundings, beforeWrite }: Writing,
  file: string,
  path: Change['path'],
  value: unknown,
): Promise<Change> {
  beforeWrite?.(file);
  const { problem } = readSettingsFile(new Disk(), file, 'user') ?? {};
  if (problem) {
    const skipped = problem.unread ? '' : ` on line ${problem.at.line}, so Claude Code skips it`;
    throw new Refusal(`${file} ${problem.reason}${skipped}. Nothing was changed.`, problem.at);
  }
  if (value !== undefined && !statOf(file) && locationsOf(surroundings).local.includes(file)) keepOutOfCommits(file);
  return changeSetting(file, path, value);
}
