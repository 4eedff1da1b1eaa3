// What the libraries of JavaScript and Python have in common. Their tables give these their names.
import { invoke } from './calls';
import { fail, forEach, mayFail } from './control';
import { launch } from './launch';
import type { Machine } from './machine';
import { holesMatter, textIncludes, truthOf } from './operators';
import { exists, resolvePath } from './paths';
import { bounded, compile, escapeRegex, isExact, matches } from './patterns';
import { drain, fileStream, type Start, streamOf } from './process';
import { AGENT, ANY, hasHole, isEmpty, isHole, SETTING } from './text';
import { append, create, elementsOf, newList, reshape, shapeOf } from './things';
import {
  agreed, anyOf, atomText, combine, concat, derived, fromTruth, holeFrom, is, isKnown, map, mapText, type Native, NOTHING, not, oneText, optionsOf,
  separated, textOf, textsOf, type Thing, type Truth, union, type Value,
} from './values';

/** A table's keys and `prefixes` may each hold several names, separated by spaces. */
export function prefixed(prefixes: string, table: Record<string, Native>): Record<string, Native> {
  return Object.fromEntries(prefixes.split(' ').flatMap((prefix) =>
    Object.entries(table).flatMap(([names, run]) => names.split(' ').map((name) => [prefix ? `${prefix}.${name}` : name, run] as const))));
}

export const returnsSelf: Native = (_, __, { self }) => self;
export const returnsFirst: Native = (_, [first]) => first;
export const doesNothing: Native = () => undefined;

/** A method of text whose arguments are text. */
export const textMethod = (change: (text: string, args: string[], machine: Machine) => Value): Native => (machine, args, { self }) =>
  combine([self, ...args].map(textOf), ([text, ...rest]) => change(atomText(text), rest.map(atomText), machine));

export const textTest = (pattern: (part: string) => string): Native => (_, [part], { self }) => mapText(self, (text) => {
  const parts = is(part, 'thing') ? elementsOf(part).items : [part];
  return fromTruth(anyOf(parts.map((each) => agreed(textsOf(each).map((one) =>
    (text === '' && isEmpty(one) === false ? false : matches(compile(pattern(escapeRegex(one))), text)))))));
});

export const includesText = textMethod((text, [part = '']) => fromTruth(textIncludes(text, part)));

export function splitText(machine: Machine, text: string, separator: string | RegExp | undefined): Value {
  if (separator === undefined || (typeof separator === 'string' && hasHole(separator))) return newList(machine, [], holeFrom(text));
  const parts = typeof separator === 'string' ? text.split(separator) : bounded(separator, text, () => text.split(separator));
  if (!hasHole(text) || !holesMatter(text, String(separator))) return newList(machine, parts);
  if (text === AGENT) return newList(machine, [AGENT], AGENT);
  return newList(machine, parts.slice(0, parts.findIndex(hasHole) + 1), union([holeFrom(text), ...parts.slice(1)]));
}

export function slice(machine: Machine, value: Value, start: Value, end: Value): Value {
  return combine([value, start, end], ([whole, from, to]) => {
    const known = isKnown(from) && isKnown(to);
    const [a, b] = [Number(from ?? 0), to === undefined || to === null ? undefined : Number(to)];
    if (typeof whole === 'string') {
      if (known && (!hasHole(whole) || (a === 0 && (b ?? 1) > 0))) return hasHole(whole) ? whole : whole.slice(a, b);
      return holeFrom(whole);
    }
    if (!is(whole, 'thing')) return derived(whole);
    const { items, rest } = elementsOf(whole);
    if (known && (rest === NOTHING || (a >= 0 && (b ?? 0) >= 0))) return newList(machine, items.slice(a, b), (b ?? Infinity) <= items.length ? NOTHING : rest);
    return newList(machine, [], union([...items, rest]));
  });
}

/** The groups of a match as a list, or null. */
export function findMatch(machine: Machine, regex: RegExp | undefined, subject: Value, tag: string): Value {
  return mapText(subject, (text) => {
    if (isExact(regex, text)) {
      const found = bounded(regex, text, () => new RegExp(regex).exec(text));
      return found && create(machine, tag, { items: [...found], fields: new Map(Object.entries(found.groups ?? {})) });
    }
    const truth = matches(regex, text);
    const groups = Array.from({ length: 10 }, () => ANY);
    return union([truth === false ? NOTHING : create(machine, tag, { items: groups, rest: ANY }), truth === true ? NOTHING : null]);
  });
}

export function replaceText(machine: Machine, regex: RegExp | undefined, subject: Value, replacement: Value): Value {
  return mapText(subject, (text) => {
    if (text === '' || isHole(text)) return text;
    if (!regex) return holeFrom(text);
    if (typeof replacement === 'string') return bounded(regex, text, () => text.replace(regex, replacement));
    const found = bounded(regex, text, () => (regex.global ? [...text.matchAll(regex)] : [regex.exec(text)].filter((match) => match !== null)));
    return found.reduceRight((changed, match) =>
      changed.slice(0, match.index) + oneText(invoke(machine, replacement ?? derived(), ...match)) + changed.slice(match.index + match[0].length), text);
  });
}

/** A new list of what `each` adds as it goes through the elements. */
export function collect(machine: Machine, list: Value, each: (item: Value, index: Value, add: (value: Value) => undefined) => unknown): Thing {
  const result = newList(machine, []);
  forEach(machine, elementsOf(list), (item, index) => each(item, index, (value) => void append(machine, result, { items: [value], rest: NOTHING })));
  return result;
}

export const mapList = (machine: Machine, list: Value, change: Value): Thing =>
  collect(machine, list, (item, index, add) => add(invoke(machine, change, item, index)));

export const filterList = (machine: Machine, list: Value, test: (item: Value, index: Value) => Value): Thing =>
  collect(machine, list, (item, index, add) => {
    const keep = (atom: Value): Value => machine.when(truthOf(machine, test(atom, index)), () => add(atom));
    return optionsOf(item).length > 4 ? keep(item) : machine.each(item, keep);
  });

export function anyElement(machine: Machine, list: Value, wanted = true): Truth {
  const { items, rest } = elementsOf(list);
  const holds = (item: Value): Truth => (wanted ? truthOf(machine, item) : not(truthOf(machine, item)));
  return anyOf([...items.map(holds), rest !== NOTHING && holds(rest) !== false ? undefined : false]);
}

export function firstElement(list: Value, otherwise: Value): Value {
  const { items, rest } = elementsOf(list);
  return items.length > 0 ? items[0] : union([rest, otherwise]);
}

/** The same elements in an order that we do not know. */
export function shuffled(machine: Machine, list: Value): Thing {
  const { items, rest } = elementsOf(list);
  const any = union([...items, rest]);
  return newList(machine, items.map(() => any), rest === NOTHING ? NOTHING : any);
}

export const push: Native = (machine, args, { self }) => void append(machine, self as Thing, { items: args, rest: NOTHING });

export const takeElement = (end: 'first' | 'last'): Native => (machine, _, { self }) => {
  const { items, rest } = elementsOf(self);
  if (rest !== NOTHING) {
    reshape(machine, self as Thing, { items: [], rest: union([...items, rest]) });
    return end === 'first' ? firstElement(newList(machine, items, rest), undefined) : union([items.at(-1), rest]);
  }
  reshape(machine, self as Thing, { items: end === 'first' ? items.slice(1) : items.slice(0, -1) });
  return end === 'first' ? items[0] : items.at(-1);
};

export function entriesOf(machine: Machine, record: Value, pick: (key: Value, value: Value) => Value): Value {
  return map(record, (atom) => {
    if (!is(atom, 'thing')) return derived(atom);
    const { fields, items, rest } = shapeOf(atom);
    const list = newList(machine, []);
    for (const [key, value] of items?.entries() ?? fields) {
      const present = union(optionsOf(value).filter((option) => option !== undefined));
      if (present !== NOTHING) append(machine, list, optionsOf(value).includes(undefined) ? { items: [], rest: pick(key, present) } : { items: [pick(key, present)], rest: NOTHING });
    }
    if (rest !== NOTHING) append(machine, list, { items: [], rest: pick(holeFrom(rest), rest) });
    return list;
  });
}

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

export const folderOf = (machine: Machine, name: Value): Value => mapText(name, (text) => (isHole(text) ? text : machine.sources.path.dirname(text)));
export const baseName = (machine: Machine, name: Value, end?: Value): Value =>
  mapText(name, (text) => machine.sources.path.basename(text, typeof end === 'string' ? end : undefined));
export const extensionOf = (machine: Machine, name: Value): Value =>
  mapText(name, (text) => machine.sources.path.extname(text) || (hasHole(text) ? ANY : ''));
export const homeFolder = (machine: Machine): Value => machine.process.env.get('HOME') ?? machine.process.env.get('USERPROFILE') ?? SETTING;

/** The process's variables as a record that the script can read and change. */
export const environment = (machine: Machine): Value =>
  machine.process.lazily(machine, 'environment', () => create(machine, 'record', { fields: machine.process.env, rest: SETTING }));

export const argumentList = (machine: Machine, leading: Value[] = []): Value =>
  machine.process.lazily(machine, 'argv', () => newList(machine, [...leading, ...machine.process.argv]));

export function wordsOf(list: Value): Value[] {
  const { items, rest } = elementsOf(list);
  return [...items, ...(rest === NOTHING ? [] : [rest])].map(textOf);
}

export interface Child { argv: Value[]; shell: boolean; cwd: Value; env: Value; streams: Start['streams'] }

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
