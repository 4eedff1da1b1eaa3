import type { JSONPath } from 'jsonc-parser';
import { isRecordingCommand, prepareRecording, recordingGroup } from '../activity/recording';
import { APPEND } from '../claude/changes';
import { Disk } from '../claude/disk';
import { JsonDocument, listOr, objectOr, valueAt } from '../claude/json-document';
import { additionAt, forgetAddition } from '../claude/ledger';
import { locationsOf } from '../claude/snapshot';
import { noteOrReverse, takeBack } from './additions';
import { writeSetting, type Writing } from './writing';

const GROUPS = ['hooks', 'SubagentStop'];
const NEW_GROUP = [...GROUPS, APPEND];

/** Our handler, or its group when it is alone there. */
function findRecorder(file: string): JSONPath | undefined {
  for (const [group, value] of listOr(valueAt(JsonDocument.read(new Disk(), file)?.value, GROUPS)).entries()) {
    const commands = listOr(objectOr(value).hooks).map((handler) => objectOr(handler).command);
    const index = commands.findIndex((command) => typeof command === 'string' && isRecordingCommand(command));
    if (index >= 0) return commands.length === 1 ? [...GROUPS, group] : [...GROUPS, group, 'hooks', index];
  }
  return undefined;
}

/** Gives whether there was a hook to remove. Also finds one that was edited, or that came with the user's dotfiles. */
export async function stopRecording(writing: Writing): Promise<boolean> {
  const { home } = writing.surroundings;
  const place = { file: locationsOf(writing.surroundings).user, path: NEW_GROUP };
  const addition = additionAt(home, place);
  const wasRecording = addition !== undefined || findRecorder(place.file) !== undefined;
  if (addition) await takeBack(writing, addition);
  for (let path; (path = findRecorder(place.file));) await writeSetting(writing, place.file, path, undefined);
  await forgetAddition(home, place);
  return wasRecording;
}

/** `suggestionType` is the `agent_type` that suggestions have here. A hook that is there already is replaced. */
export async function startRecording(writing: Writing, suggestionType: string): Promise<void> {
  const { configDir, user } = locationsOf(writing.surroundings);
  await stopRecording(writing);
  const change = await writeSetting(writing, user, NEW_GROUP, recordingGroup(configDir, suggestionType || undefined));
  await noteOrReverse(writing.surroundings.home, { ...change, purpose: 'recording', configDir }, change);
  prepareRecording(configDir);
}
