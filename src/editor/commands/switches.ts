import * as vscode from 'vscode';
import { describeAddition, takeBack } from '../../actions/additions';
import { type Context, type Outcome, setOverride, toggle } from '../../actions/switching';
import { fileFor, personalFile, type WritableScope } from '../../actions/writing';
import { additions } from '../../claude/ledger';
import { Refusal } from '../../claude/refusal';
import type { Reading } from '../../claude/snapshot';
import { OVERRIDE } from '../../claude/variables';
import { describe } from '../../suggestions/status';
import { openAt } from '../documents';
import { plain, refuseIfUnsaved, tell } from '../messages';
import type { Standing } from '../project';

const VALUES = [
  {
    label: 'Always on',
    detail: 'No back-off, whatever the setting and the server flag say. Spends quota even near the usage limit',
    word: 'true',
  },
  { label: 'Off', detail: 'Stops running conversations at once', word: 'false' },
  { label: 'Unset', detail: 'The setting and the back-off decide', word: 'unset' },
];
const SCOPES: { label: string; detail: string; scope: WritableScope }[] = [
  { label: 'User', detail: 'All your projects', scope: 'user' },
  { label: 'Project', detail: 'This project, for everyone who works on it', scope: 'project' },
  { label: 'Local', detail: 'This project, for you alone', scope: 'local' },
];

export const contextOf = ({ surroundings, snapshot }: Standing): Context => ({
  surroundings,
  stateFile: snapshot.stateFile,
  beforeWrite: refuseIfUnsaved,
});

const isOurs = (reading: Reading | undefined): reading is Reading & { file: string } =>
  SCOPES.some(({ scope }) => scope === reading?.origin);

function announce(context: Context, { message, overriddenBy, undo }: Outcome, stopNow?: () => Promise<void>): void {
  const policy = overriddenBy?.origin === 'managed' ? overriddenBy.at : undefined;
  const outOfReach = overriddenBy && !isOurs(overriddenBy) && !policy;
  tell(overriddenBy || stopNow ? 'warning' : 'info', message, {
    'Stop now': stopNow,
    'Clear the variable':
      isOurs(overriddenBy) && (async () => announce(context, await setOverride(context, overriddenBy.file, undefined))),
    'Override it…': outOfReach && (() => vscode.commands.executeCommand('suggestionLens.setEnvironmentOverride')),
    'Show the policy': policy && (() => openAt(policy.file, policy.line)),
    Undo: async () => {
      await undo();
      tell('info', 'Undone. A running conversation that heard of the change keeps it until you restart it.');
    },
  });
}

/** The variable goes beside the setting that it backs up, so that it has the same reach. */
export async function stopNow(standing: Standing, beside?: string): Promise<void> {
  const context = contextOf(standing);
  const file = beside ?? personalFile(context.surroundings, standing.verdict.switches.setting);
  announce(context, await setOverride(context, file, false, 'stop-now'));
}

export async function toggleSuggestions(standing: Standing): Promise<void> {
  const context = contextOf(standing);
  const outcome = await toggle(context);
  announce(context, outcome, outcome.canStopNow ? () => stopNow(standing, outcome.file) : undefined);
}

async function pickFile({ surroundings, snapshot }: Standing): Promise<string | undefined> {
  const items = SCOPES.map((item) => {
    const file = fileFor(surroundings, item.scope);
    const now = snapshot.readings.find((reading) => reading.name === OVERRIDE && reading.file === file);
    return { ...item, file, description: plain(file), detail: item.detail + (now ? `. Now ${describe(now)}` : '') };
  });
  return (await vscode.window.showQuickPick(items, { title: 'In which settings file?' }))?.file;
}

/** With a `word` it asks nothing, and picks the file itself. */
export async function setEnvironmentOverride(standing: Standing, word?: unknown): Promise<void> {
  const context = contextOf(standing);
  const given = VALUES.find((each) => each.word === word);
  const value = given ?? (await vscode.window.showQuickPick(VALUES, { title: `Set ${OVERRIDE}` }));
  if (!value) return;
  const { override } = standing.verdict.switches;
  if (given?.word === 'unset' && override && !isOurs(override)) {
    throw new Refusal(`${describe(override)}, so it has to be removed there. Nothing was changed.`, override.at);
  }
  const file = !given
    ? await pickFile(standing)
    : given.word === 'unset' && isOurs(override)
      ? override.file
      : personalFile(context.surroundings, override);
  if (file) announce(context, await setOverride(context, file, value.word === 'unset' ? undefined : value.word === 'true'));
}

export async function removeAdditions(standing: Standing): Promise<void> {
  const items = additions(standing.surroundings.home).map((addition) => ({
    label: plain(describeAddition(addition)),
    description: plain(addition.file),
    picked: true,
    addition,
  }));
  if (items.length === 0) return tell('info', 'Suggestion Lens has added no hook or variable to your settings.');
  const chosen =
    (await vscode.window.showQuickPick(items, { title: 'Remove what Suggestion Lens added', canPickMany: true })) ?? [];
  for (const { addition } of chosen) await takeBack(contextOf(standing), addition);
  if (chosen.length > 0)
    tell(
      'info',
      `Removed ${chosen.map(({ label }) => label).join(' and ')}. Running conversations keep a variable until you restart them.`,
    );
}
