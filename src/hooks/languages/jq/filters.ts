// Runs a jq program on partly known values. An output with the option `undefined` may be absent.
import { stringify } from '../../flow/json';
import type { Machine } from '../../flow/machine';
import { arithmetic, compare, equals, isOrder, plainTruth } from '../../flow/operators';
import { SETTING } from '../../flow/text';
import { append, assignFields, create, elementsOf, isList, newList, readKey, shapeOf, writeKey } from '../../flow/things';
import {
  agreed,
  type Atom,
  concat,
  derived,
  filter,
  fromTruth,
  is,
  join,
  map,
  map2,
  not,
  NOTHING,
  optionsOf,
  type Truth,
  union,
  type Value,
} from '../../flow/values';
import { callFunction } from './functions';
import type { Filter } from './parse';

export interface Context {
  machine: Machine;
  variables: ReadonlyMap<string, Value>;
  functions: ReadonlyMap<string, Filter>;
}

export const atomTruth = (atom: Atom): Truth =>
  is(atom, 'unknown') ? plainTruth(atom) : atom !== null && atom !== false && atom !== undefined;
export const jqTruth = (value: Value): Truth => agreed(optionsOf(value).map(atomTruth));
const present = (value: Value): Value => filter(value, (atom) => atom !== undefined);

/** The outputs of several alternatives, position by position. */
function alternatives(lists: Value[][]): Value[] {
  return Array.from({ length: Math.max(0, ...lists.map(({ length }) => length)) }, (_, index) =>
    union(lists.map((list) => list[index])),
  );
}

const over = (outputs: Value[], each: (atom: Atom) => Value[]): Value[] =>
  outputs.flatMap((value) => alternatives(optionsOf(value).map((atom) => (atom === undefined ? [] : each(atom)))));

export const asText = (machine: Machine, value: Value): Value =>
  map(value, (atom) => (typeof atom === 'string' ? atom : stringify(machine, atom)));

function add(machine: Machine, a: Atom, b: Atom): Value {
  if (a === null || b === null) return a ?? b;
  if (typeof a === 'string' || typeof b === 'string') return concat(a, b);
  if (!is(a, 'thing') && !is(b, 'thing')) return arithmetic(machine, '+', a, b);
  const sum = isList(a) || isList(b) ? newList(machine, []) : create(machine, 'record');
  for (const part of [a, b]) {
    if (isList(sum)) append(machine, sum, elementsOf(part));
    else assignFields(machine, sum, part);
  }
  return sum;
}

function updated(context: Context, target: Filter, input: Atom, change: (old: Value) => Value): Value {
  if (target.kind === 'input') return change(input);
  if (target.kind !== 'index') return derived(input);
  const key = single(context, target.key, input);
  return updated(context, target.of, input, (owner) =>
    map(owner, (atom) => {
      const copy = create(context.machine, 'record');
      assignFields(context.machine, copy, atom);
      writeKey(context.machine, copy, key, change(map(key, (name) => map(readKey(copy, name), (old) => old ?? null))));
      return copy;
    }),
  );
}

export const single = (context: Context, node: Filter | undefined, input: Atom): Value =>
  node ? union(run(context, node, input)) : null;

function binary(context: Context, { operator, left, right }: Extract<Filter, { kind: 'binary' }>, input: Atom): Value[] {
  const { machine } = context;
  if (operator === '|') return over(run(context, left, input), (atom) => run(context, right, atom));
  if (operator === ',') return [...run(context, left, input), ...run(context, right, input)];
  if (operator === '=' || operator === '|=' || operator === '+=' || operator === '-=' || operator === '//=') {
    return [
      updated(context, left, input, (old) => {
        if (operator === '|=') return map(old, (atom) => single(context, right, atom));
        const value = single(context, right, input);
        return operator === '='
          ? value
          : operator === '+='
            ? map2(old, value, (a, b) => add(machine, a, b))
            : derived(old, value);
      }),
    ];
  }
  const a = single(context, left, input);
  if (operator === '//') {
    const kept = filter(a, (atom) => atomTruth(atom) !== false);
    if (kept === NOTHING) return run(context, right, input);
    return jqTruth(a) ? [a] : alternatives([[kept], run(context, right, input)]);
  }
  if (operator === 'and' || operator === 'or') {
    const decides = operator === 'or';
    return [
      map(a, (atom) => {
        const first = atomTruth(atom);
        return first === decides
          ? decides
          : union([fromTruth(jqTruth(single(context, right, input))), first === undefined ? decides : NOTHING]);
      }),
    ];
  }
  return [
    map2(a, single(context, right, input), (x, y) => {
      if (x === undefined || y === undefined) return undefined;
      if (operator === '==' || operator === '!=')
        return fromTruth(operator === '==' ? equals(machine, x, y) : not(equals(machine, x, y)));
      if (isOrder(operator)) return compare(operator, x, y);
      return operator === '+' || (operator === '*' && is(x, 'thing')) ? add(machine, x, y) : arithmetic(machine, operator, x, y);
    }),
  ];
}

export function run(context: Context, node: Filter, input: Atom): Value[] {
  const { machine } = context;
  machine.spend(1);
  switch (node.kind) {
    case 'input':
      return [input];
    case 'literal':
      return [node.value];
    case 'variable':
      return [context.variables.has(node.name) ? context.variables.get(node.name) : derived(SETTING)];
    case 'text':
      return [concat(...node.parts.map((part) => asText(machine, present(single(context, part, input)))))];
    case 'index':
      return over(run(context, node.of, input), (owner) => [
        map(single(context, node.key, input), (key) => {
          if (is(owner, 'thing')) return map(readKey(owner, key), (atom) => atom ?? null);
          return owner === null ? null : derived(owner);
        }),
      ]);
    case 'iterate':
      return over(run(context, node.of, input), (owner) => {
        const { items, rest } =
          is(owner, 'thing') && !isList(owner)
            ? { ...shapeOf(owner), items: [...shapeOf(owner).fields.values()] }
            : elementsOf(owner);
        return rest === NOTHING ? [...items] : [...items, join(rest, undefined)];
      });
    case 'array': {
      const list = newList(machine, []);
      for (const value of node.items ? run(context, node.items, input) : []) {
        append(
          machine,
          list,
          optionsOf(value).includes(undefined) ? { items: [], rest: present(value) } : { items: [value], rest: NOTHING },
        );
      }
      return [list];
    }
    case 'object': {
      const record = create(machine, 'record');
      for (const [key, value] of node.entries) {
        const made = present(single(context, value, input));
        if (made === NOTHING) return [];
        writeKey(machine, record, single(context, key, input), made);
      }
      return [record];
    }
    case 'if': {
      const truth = jqTruth(single(context, node.test, input));
      return alternatives(
        [truth !== false && node.yes, truth !== true && node.no].flatMap((arm) => (arm ? [run(context, arm, input)] : [])),
      );
    }
    case 'bind':
      return over(run(context, node.value, input), (atom) =>
        run({ ...context, variables: new Map(context.variables).set(node.name, atom) }, node.body, input),
      );
    case 'define':
      return run({ ...context, functions: new Map(context.functions).set(node.name, node.body) }, node.rest, input);
    case 'binary':
      return binary(context, node, input);
    case 'call':
      return callFunction(context, node.name, node.args, input);
  }
}

export const runAll = (context: Context, node: Filter, input: Value): Value[] =>
  over([input], (atom) => run(context, node, atom));
