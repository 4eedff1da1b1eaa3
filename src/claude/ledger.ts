// What we added to users' settings, kept where the editor, the command line and the uninstaller all find it.
import path from 'node:path';
import { type Change, findChange, reverseChange } from './changes';
import { Disk } from './disk';
import { isObject, JsonDocument, listOr } from './json-document';
import { Refusal } from './refusal';
import { rewriteJson } from './rewrite';

const FORMAT = 1;

export interface Addition extends Change {
  purpose: 'override' | 'stop-now' | 'recording';
  /** For a recording: where its data is. */
  configDir?: string;
}

const ledgerFile = (home: string): string => path.join(home, '.suggestion-lens', 'added.json');

function entriesIn(document: JsonDocument | undefined): Addition[] {
  if (document?.problem)
    throw new Refusal(
      `${document.file} ${document.problem.reason}. Mend or delete it. Nothing was changed.`,
      document.problem.at,
    );
  const { format = FORMAT, added } = document?.value ?? {};
  if (format !== FORMAT) throw new Refusal(`${document!.file} was written by a newer Suggestion Lens. Update this one.`);
  return listOr(added).filter(
    (entry) => isObject(entry) && typeof entry.file === 'string' && Array.isArray(entry.path),
  ) as Addition[];
}

type Place = Pick<Change, 'file' | 'path'>;
const keyOf = (change: Place): string => JSON.stringify([change.file, change.path]);

function update(home: string, change: (entries: Addition[]) => Addition[]): Promise<void> {
  return rewriteJson(ledgerFile(home), (document) => {
    const added = change(entriesIn(document));
    return added.length > 0 ? `${JSON.stringify({ format: FORMAT, added }, null, 2)}\n` : undefined;
  });
}

/** Those still in place. One in a file that does not parse just now may be, so it counts. */
export function additions(home: string): Addition[] {
  const disk = new Disk();
  return entriesIn(JsonDocument.read(disk, ledgerFile(home))).filter((addition) => {
    const document = JsonDocument.read(disk, addition.file);
    return document && (document.problem ?? findChange(document, addition));
  });
}

export function noteAddition(home: string, addition: Addition): Promise<void> {
  return update(home, (entries) => [...entries.filter((entry) => keyOf(entry) !== keyOf(addition)), addition]);
}

export function forgetAddition(home: string, change: Place): Promise<void> {
  return update(home, (entries) => entries.filter((entry) => keyOf(entry) !== keyOf(change)));
}

export function additionAt(home: string, where: Place): Addition | undefined {
  return additions(home).find((entry) => keyOf(entry) === keyOf(where));
}

export async function removeAddition(home: string, addition: Addition): Promise<void> {
  await reverseChange(addition);
  await forgetAddition(home, addition);
}
