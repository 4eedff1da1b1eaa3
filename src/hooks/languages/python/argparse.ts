// `argparse`. Dispatchers learn their event from it, and it exits with 2 for arguments that it does not expect.
import { libraryMember } from '../../flow/calls';
import { prefixed, returnsSelf } from '../../flow/library';
import type { Machine } from '../../flow/machine';
import { hasHole } from '../../flow/text';
import { append, create, elementsOf, field, newList, newRecord, shapeOf, writeKey } from '../../flow/things';
import { derived, is, library, type Native, NOTHING, oneText, type Thing, type Value } from '../../flow/values';
import { systemExit } from './system';

const newParser = (machine: Machine): Thing =>
  newRecord(
    machine,
    { options: newList(machine, []), defaults: newRecord(machine, {}), commands: newRecord(machine, {}) },
    'parser',
  );

function reject(machine: Machine): Value {
  const exit = systemExit(machine, 2);
  machine.blame('exit-2', 'rejects its arguments, for which argparse exits with 2');
  return machine.jump('throw', exit);
}

/** Fills `result`, and returns the words left over, or undefined when something required is missing. */
function parse(machine: Machine, parser: Value, words: string[], result: Thing): string[] | undefined {
  const options = elementsOf(field(parser, 'options')).items.map((option) => {
    const names = elementsOf(field(option, '<names>')).items.map(oneText);
    const name = oneText(field(option, 'dest') ?? names.find((each) => each.startsWith('--')) ?? names[0])
      .replace(/^-+/, '')
      .replaceAll('-', '_');
    return { names, name, isFlag: names[0]?.startsWith('-'), setting: (key: string): Value => field(option, key) };
  });
  const set = (name: string, value: Value): void => writeKey(machine, result, name, value);
  for (const { name, setting } of options)
    set(
      name,
      setting('default') ??
        ({ store_true: false, store_false: true } as Record<string, Value>)[oneText(setting('action'))] ??
        null,
    );
  shapeOf(field(parser, 'defaults') as Thing).fields.forEach((value, name) => set(name, value));

  const waiting = new Set(options.filter(({ isFlag, setting }) => !isFlag || setting('required') === true));
  const leftover: string[] = [];
  for (const queue = words.flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : [word])); queue.length > 0;) {
    const word = queue.shift()!;
    const option = word.startsWith('-')
      ? options.find(({ names }) => names.some((each) => each.startsWith(word)))
      : [...waiting].find(({ isFlag }) => !isFlag);
    const command = option ? undefined : field(field(parser, 'commands'), word);
    if (command) {
      set(oneText(field(parser, 'dest') ?? ''), word);
      return parse(machine, command, queue, result);
    }
    if (!option) leftover.push(word);
    else if (!option.isFlag)
      set(
        option.name,
        option.setting('nargs') === undefined || option.setting('nargs') === '?'
          ? word
          : newList(machine, [word, ...queue.splice(0)]),
      );
    else
      set(
        option.name,
        option.setting('action') === undefined
          ? queue.shift()
          : (option.setting('const') ?? option.setting('action') !== 'store_false'),
      );
    if (option) waiting.delete(option);
  }
  return [...waiting].some(({ isFlag, setting }) => isFlag === true || setting('nargs') === undefined) ? undefined : leftover;
}

const parseArguments =
  (tolerant: boolean): Native =>
  (machine, [argv], { self }) => {
    const given = argv ?? undefined;
    const { items, rest } = elementsOf(given ?? libraryMember(machine, library('sys'), 'argv'));
    const words = items.slice(given ? 0 : 1).map(oneText);
    if (
      rest !== NOTHING ||
      words.some(hasHole) ||
      is(given, 'union') ||
      shapeOf(field(self, 'options') as Thing).rest !== NOTHING
    )
      return derived();
    const result = create(machine, 'instance');
    const leftover = parse(machine, self, words, result);
    if (!leftover || (leftover.length > 0 && !tolerant)) return reject(machine);
    return tolerant ? newList(machine, [result, newList(machine, leftover)]) : result;
  };

export const argparseFunctions = (): Record<string, Native> => ({
  'argparse.ArgumentParser': (machine, _, { named }) => (named.has('parents') ? derived() : newParser(machine)),
  ...prefixed('parser', {
    add_argument(machine, names, { self, named }) {
      const option = create(machine, 'record', { fields: new Map([...named, ['<names>', newList(machine, names)]]) });
      return void append(machine, field(self, 'options') as Thing, { items: [option], rest: NOTHING });
    },
    'add_argument_group add_mutually_exclusive_group': returnsSelf,
    add_subparsers(machine, _, { self, named }) {
      writeKey(machine, self as Thing, 'dest', named.get('dest'));
      return self;
    },
    add_parser(machine, [name], { self }) {
      const parser = newParser(machine);
      writeKey(machine, field(self, 'commands') as Thing, name, parser);
      return parser;
    },
    set_defaults: (machine, _, { self, named }) =>
      void named.forEach((value, name) => writeKey(machine, field(self, 'defaults') as Thing, name, value)),
    parse_args: parseArguments(false),
    parse_known_args: parseArguments(true),
    error: reject,
  }),
});
