// The changes that the editor and the command line both offer. Each decides from what is on disk at that moment.
import { reverseChange } from '../claude/changes';
import { Disk } from '../claude/disk';
import { type Addition, additionAt, additions, forgetAddition, noteAddition } from '../claude/ledger';
import { Refusal } from '../claude/refusal';
import { readSettings } from '../claude/settings';
import { locationsOf, type Reading, type Snapshot, takeSnapshot } from '../claude/snapshot';
import type { StateFile } from '../claude/state-file';
import { OVERRIDE, SETTING } from '../claude/variables';
import { describe, sentence } from '../suggestions/status';
import { switchesOf } from '../suggestions/switches';
import { verdictOf } from '../suggestions/verdict';
import { noteOrReverse, takeBack } from './additions';
import { personalFile, writeSetting, type Writing } from './writing';

export interface Context extends Writing {
  stateFile: StateFile;
}

export interface Outcome {
  message: string;
  /** The variable that still decides against what the user asked for. */
  overriddenBy?: Reading;
  /** Running conversations go on requesting suggestions, and the variable would stop them. */
  canStopNow: boolean;
  undo: () => Promise<void>;
}

const OVERRIDE_PATH = ['env', OVERRIDE];

function look({ surroundings, stateFile }: Context): Snapshot {
  return takeSnapshot(new Disk(), surroundings, locationsOf(surroundings), stateFile);
}

function refusePolicy(reading: Reading): never {
  throw new Refusal(
    `${describe(reading)} (${reading.file}), which your settings cannot override. Nothing was changed.`,
    reading.at,
  );
}

/** What "Stop now" set in the files that count for this folder. */
function stops({ surroundings }: Context): Addition[] {
  const files = readSettings(new Disk(), locationsOf(surroundings)).map(({ document }) => document.file);
  return additions(surroundings.home).filter(({ purpose, file }) => purpose === 'stop-now' && files.includes(file));
}

async function clearStops(context: Context): Promise<boolean> {
  const found = stops(context);
  for (const addition of found) await takeBack(context, addition);
  return found.length > 0;
}

/** What else the user must know after asking for suggestions to be `wanted`, by the setting or by the variable. */
function aftermath(
  context: Context,
  wanted: boolean | undefined,
  by: string,
): { overriddenBy?: Reading; caveat: string; forced?: boolean } {
  const snapshot = look(context);
  const verdict = verdictOf(snapshot, Date.now());
  const { forced, override } = verdict.switches;
  if (override && forced !== wanted && (forced !== undefined || by === OVERRIDE)) {
    const effect = forced === undefined ? 'that has no effect' : `suggestions stay ${forced ? 'on' : 'off'}`;
    return { overriddenBy: override, caveat: ` But ${effect}, because ${describe(override)}.`, forced };
  }
  const fallsShort = wanted !== false && (verdict.state === 'unavailable' || verdict.state === 'backed-off');
  return { caveat: fallsShort ? ` ${sentence(verdict, snapshot)}` : '', forced };
}

export async function toggle(context: Context): Promise<Outcome & { file: string }> {
  const { surroundings } = context;
  const { setting, enabled, override, forced } = switchesOf(look(context).readings);
  if (override?.origin === 'managed' && forced !== undefined) refusePolicy(override);
  if (setting?.origin === 'managed') refusePolicy(setting);

  const file = personalFile(surroundings, setting);
  const wanted = !enabled;
  if (wanted) for (const stop of stops(context)) context.beforeWrite?.(stop.file);
  const change = await writeSetting(context, file, [SETTING], wanted);
  const cleared = wanted && (await clearStops(context));
  const after = aftermath(context, wanted, SETTING);
  const reach = setting && setting.origin !== 'user' ? ' for this project only' : '';
  const running = wanted
    ? 'Running conversations need a restart.'
    : 'Running conversations keep requesting them until you restart them.';
  const unstopped = cleared ? ', and the variable that stopped them is removed' : '';
  return {
    file,
    message:
      `Prompt suggestions are turned ${wanted ? 'on' : 'off'}${reach} in ${file}${unstopped}.${after.caveat}` +
      (after.forced === undefined ? ` ${running}` : ''),
    overriddenBy: after.overriddenBy,
    canStopNow: !wanted && after.forced === undefined,
    async undo() {
      if (!wanted) await clearStops(context);
      context.beforeWrite?.(file);
      await reverseChange(change);
    },
  };
}

const REACH = {
  true: 'It ends back-off at once, and spends quota even near the usage limit. A conversation that started with suggestions off needs a restart.',
  false: 'Running conversations that read this file stop at once.',
  undefined: 'Running conversations keep the old value until you restart them.',
};

export async function setOverride(
  context: Context,
  file: string,
  value: boolean | undefined,
  purpose: Addition['purpose'] = 'override',
): Promise<Outcome> {
  const { home } = context.surroundings;
  const { override } = switchesOf(look(context).readings);
  if (override?.origin === 'managed' && value !== undefined) refusePolicy(override);

  // Read before the write, so that a damaged list stops the change and not just its record.
  const earlier = additionAt(home, { file, path: OVERRIDE_PATH });
  const change = await writeSetting(context, file, OVERRIDE_PATH, value?.toString());
  if (value === undefined) {
    // Our own `env` block goes with the variable; one that was there before stays.
    if (earlier && earlier.depth < OVERRIDE_PATH.length) await reverseChange({ ...earlier, path: ['env'], value: {} });
    await forgetAddition(home, change);
  } else {
    // Removal goes back to before our first change. "Stop now" goes back one step only.
    await noteOrReverse(
      home,
      { ...(earlier && purpose === 'override' ? earlier : change), value: change.value, purpose },
      change,
    );
  }

  const { caveat, overriddenBy } = aftermath(context, value, OVERRIDE);
  const untouched = value === undefined && change.replaced === undefined;
  const done = untouched
    ? `was not set in ${file}`
    : value === undefined
      ? `is removed from ${file}`
      : `is now ${value} in ${file}`;
  const reach = overriddenBy || untouched ? '' : ` ${REACH[`${value}`]}`;
  return {
    message: `${OVERRIDE} ${done}.${caveat}${reach}`,
    overriddenBy,
    canStopNow: false,
    async undo() {
      context.beforeWrite?.(file);
      await reverseChange(change);
      await (earlier ? noteAddition(home, earlier) : forgetAddition(home, change));
    },
  };
}
