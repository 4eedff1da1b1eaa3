// Files, paths and processes, as JavaScript and Python both offer them.
import { fail, mayFail } from './control';
import { launch } from './launch';
import type { Machine } from './machine';
import { exists, resolvePath } from './paths';
import { drain, fileStream, type Start, streamOf } from './process';
import { ANY, hasHole, isHole, SETTING } from './text';
import { create, elementsOf, newList, shapeOf } from './things';
import { atomText, combine, is, mapText, NOTHING, oneText, optionsOf, separated, textOf, type Value } from './values';

export const readStdin = (machine: Machine): Value => drain(machine, streamOf(machine, 0));

export function readFile(machine: Machine, name: Value, error: string): Value {
  if (name === 0 || name === '/dev/stdin') return readStdin(machine);
  const present = exists(machine, name);
  if (present === false && machine.process.catchers > 0) return fail(machine, error);
  if (!present) mayFail(machine, error);
  return fileStream(machine, name).value;
}

export const joinPath = (machine: Machine, parts: Value[]): Value =>
  combine(parts.map(textOf), (atoms) => machine.sources.path.join(...atoms.map(atomText)));

export const resolveParts = (machine: Machine, parts: Value[]): Value =>
  parts.reduce<Value>((folder, part) => resolvePath(machine, part, folder), machine.process.cwd.value);

export const folderOf = (machine: Machine, name: Value): Value =>
  mapText(name, (text) => (isHole(text) ? text : machine.sources.path.dirname(text)));
export const baseName = (machine: Machine, name: Value, end?: Value): Value =>
  mapText(name, (text) => machine.sources.path.basename(text, typeof end === 'string' ? end : undefined));
export const extensionOf = (machine: Machine, name: Value): Value =>
  mapText(name, (text) => machine.sources.path.extname(text) || (hasHole(text) ? ANY : ''));
export const homeFolder = (machine: Machine): Value =>
  machine.process.env.get('HOME') ?? machine.process.env.get('USERPROFILE') ?? SETTING;

/** The process's variables as a record that the script can read and change. */
export const environment = (machine: Machine): Value =>
  machine.process.lazily(machine, 'environment', () => create(machine, 'record', { fields: machine.process.env, rest: SETTING }));

export const argumentList = (machine: Machine, leading: Value[] = []): Value =>
  machine.process.lazily(machine, 'argv', () => newList(machine, [...leading, ...machine.process.argv]));

export function wordsOf(list: Value): Value[] {
  const { items, rest } = elementsOf(list);
  return [...items, ...(rest === NOTHING ? [] : [rest])].map(textOf);
}

export interface Child {
  argv: Value[];
  shell: boolean;
  cwd: Value;
  env: Value;
  streams: Start['streams'];
}

/** Runs another program from a script, and returns its exit status. */
export function spawn(machine: Machine, { argv, shell, cwd, env, streams }: Child): Value {
  const variables = [env, environment(machine)].flatMap(optionsOf).find((atom) => is(atom, 'thing'))!;
  return launch(machine, {
    argv: shell ? ['sh', '-c', separated(argv, ' ')] : argv,
    cwd: cwd === undefined || cwd === null ? machine.process.cwd.value : resolvePath(machine, oneText(cwd)),
    env: shapeOf(variables).fields,
    streams,
  });
}
