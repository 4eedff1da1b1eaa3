// Helpers for library tables, and the text functions that JavaScript and Python share.
import { invoke } from './calls';
import { repeat } from './control';
import type { Machine } from './machine';
import { holesMatter, textIncludes } from './operators';
import { bounded, compile, escapeRegex, isExact, matches } from './patterns';
import { AGENT, ANY, hasHole, isEmpty, isHole } from './text';
import { create, elementsOf, newList } from './things';
import {
  agreed,
  anyOf,
  atomText,
  combine,
  derived,
  fromTruth,
  holeFrom,
  is,
  isKnown,
  mapText,
  type Native,
  NOTHING,
  oneText,
  textOf,
  textsOf,
  union,
  type Value,
} from './values';

/** A table's keys and `prefixes` may each hold several names, separated by spaces. */
export function prefixed(prefixes: string, table: Record<string, Native>): Record<string, Native> {
  return Object.fromEntries(
    prefixes
      .split(' ')
      .flatMap((prefix) =>
        Object.entries(table).flatMap(([names, run]) =>
          names.split(' ').map((name) => [prefix ? `${prefix}.${name}` : name, run] as const),
        ),
      ),
  );
}

export const returnsSelf: Native = (_, __, { self }) => self;
export const returnsFirst: Native = (_, [first]) => first;
export const doesNothing: Native = () => undefined;

/** A method of text whose arguments are text. */
export const textMethod =
  (change: (text: string, args: string[], machine: Machine) => Value): Native =>
  (machine, args, { self }) =>
    combine([self, ...args].map(textOf), ([text, ...rest]) => change(atomText(text), rest.map(atomText), machine));

export const textTest =
  (pattern: (part: string) => string): Native =>
  (_, [part], { self }) =>
    mapText(self, (text) => {
      const parts = is(part, 'thing') ? elementsOf(part).items : [part];
      return fromTruth(
        anyOf(
          parts.map((each) =>
            agreed(
              textsOf(each).map((one) =>
                text === '' && isEmpty(one) === false ? false : matches(compile(pattern(escapeRegex(one))), text),
              ),
            ),
          ),
        ),
      );
    });

export const includesText = textMethod((text, [part = '']) => fromTruth(textIncludes(text, part)));

export function splitText(machine: Machine, text: string, separator: string | RegExp | undefined): Value {
  if (separator === undefined || (typeof separator === 'string' && hasHole(separator)))
    return newList(machine, [], holeFrom(text));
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
    if (known && (rest === NOTHING || (a >= 0 && (b ?? 0) >= 0)))
      return newList(machine, items.slice(a, b), (b ?? Infinity) <= items.length ? NOTHING : rest);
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
    return union([
      truth === false ? NOTHING : create(machine, tag, { items: groups, rest: ANY }),
      truth === true ? NOTHING : null,
    ]);
  });
}

export function replaceText(machine: Machine, regex: RegExp | undefined, subject: Value, replacement: Value): Value {
  return mapText(subject, (text) => {
    // Unknown text may match any number of times, and a callback may count them.
    if ((hasHole(text) || !regex) && is(replacement, 'closure'))
      repeat(machine, () => invoke(machine, replacement, ...replacement.code.parameters.map(() => derived(text))));
    if (text === '' || isHole(text)) return text;
    if (!regex) return holeFrom(text);
    if (typeof replacement === 'string') return bounded(regex, text, () => text.replace(regex, replacement));
    const found = bounded(regex, text, () =>
      regex.global ? [...text.matchAll(regex)] : [regex.exec(text)].filter((match) => match !== null),
    );
    return found.reduceRight(
      (changed, match) =>
        changed.slice(0, match.index) +
        oneText(invoke(machine, replacement ?? derived(), ...match)) +
        changed.slice(match.index + match[0].length),
      text,
    );
  });
}
