// Reads a checkout's layout from its files. Running git would run whatever the project's git config names.
import fs from 'node:fs';
import path from 'node:path';
import { Disk, errorCode, statOf } from './disk';
import { Refusal } from './refusal';

export interface Checkout {
  root: string;
  /** For a worktree, the checkout that it belongs to. */
  mainRoot: string;
  commonDir: string;
}

export function findCheckout(folder: string): Checkout | undefined {
  const dotGit = path.join(folder, '.git');
  const stats = statOf(dotGit);
  if (!stats) return path.dirname(folder) === folder ? undefined : findCheckout(path.dirname(folder));
  const pointerIn = (file: string): string | undefined => {
    const text = new Disk().read(file);
    return typeof text === 'string' ? path.resolve(path.dirname(file), text.replace(/^gitdir:/, '').trim()) : undefined;
  };
  const gitDir = (stats.isFile() && pointerIn(dotGit)) || dotGit;
  const shared = pointerIn(path.join(gitDir, 'commondir'));
  const mainRoot = shared && path.basename(shared) === '.git' ? path.dirname(shared) : folder;
  return { root: folder, mainRoot, commonDir: shared ?? gitDir };
}

const LOCAL_SETTINGS = '**/.claude/settings.local.json';

/** Uses the checkout's private exclude list, so that no tracked file changes. */
export function keepOutOfCommits(localSettings: string): void {
  const checkout = findCheckout(path.dirname(localSettings));
  if (!checkout) return;
  const exclude = path.join(checkout.commonDir, 'info', 'exclude');
  const read = new Disk().read(exclude);
  const rules = typeof read === 'string' ? read : '';
  if (rules.split(/\r?\n/).includes(LOCAL_SETTINGS)) return;
  try {
    fs.mkdirSync(path.dirname(exclude), { recursive: true });
    fs.appendFileSync(exclude, `${rules === '' || rules.endsWith('\n') ? '' : '\n'}${LOCAL_SETTINGS}\n`);
  } catch (error) {
    throw new Refusal(
      `${localSettings} was not created, because ${exclude} could not be told to ignore it (${errorCode(error)}).`,
    );
  }
}
