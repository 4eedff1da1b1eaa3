import { describeAddition, takeBack } from '../actions/additions';
import { setOverride, toggle } from '../actions/switching';
import { fileFor } from '../actions/writing';
import { additions } from '../claude/ledger';
import { Refusal } from '../claude/refusal';
import type { Call } from './run';

const VALUES = new Map([
  ['true', true],
  ['false', false],
  ['unset', undefined],
]);
const SCOPES = ['user', 'project', 'local'] as const;

export async function toggleCommand({ surroundings, stateFile }: Call): Promise<string> {
  const { message, canStopNow, overriddenBy } = await toggle({ surroundings, stateFile: stateFile() });
  const scope = SCOPES.find((each) => each === overriddenBy?.origin);
  if (scope) return `${message}\nTo clear it: suggestion-lens env unset --scope ${scope}`;
  return canStopNow ? `${message}\nTo stop them now: suggestion-lens env false` : message;
}

export async function envCommand({ surroundings, stateFile, operands: [word = ''], options }: Call): Promise<string> {
  const scope = SCOPES.find((each) => each === (options.scope ?? 'user'));
  if (!VALUES.has(word)) throw new Refusal('env takes true, false or unset.');
  if (!scope) throw new Refusal('--scope takes user, project or local.');
  return (await setOverride({ surroundings, stateFile: stateFile() }, fileFor(surroundings, scope), VALUES.get(word))).message;
}

export async function removeCommand({ surroundings }: Call): Promise<string> {
  const added = additions(surroundings.home);
  for (const addition of added) await takeBack({ surroundings }, addition);
  return (
    added.map((addition) => `Removed ${describeAddition(addition)} from ${addition.file}.`).join('\n') ||
    'Suggestion Lens has added nothing to your settings.'
  );
}
