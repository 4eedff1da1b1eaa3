// Lowers JavaScript and TypeScript expressions. Promises are taken to settle at once, so `await` only unwraps.
import type * as t from '@babel/types';
import { yieldValue } from '../../flow/calls';
import {
  type Argument,
  assign,
  block,
  call,
  choose,
  effect,
  type Entry,
  listOf,
  literal,
  local,
  located,
  logical,
  member,
  negate,
  type Node,
  pure,
  skip,
  type Target,
  unreadable,
  variable,
} from '../../flow/form';
import { is, library } from '../../flow/values';
import { settle } from './events';
import { lowerClass, lowerFunction, lowerNamed } from './functions';
import { importModule } from './imports';
import { binary, callParent, construct, makeRegex, numeric, template, typeOf, unknownValue } from './operators';

const logicals = { '&&': 'and', '||': 'or', '??': 'nullish' } as const;
const isLogical = (operator: string): operator is keyof typeof logicals => operator in logicals;
export const spanOf = (node: t.Node): { start: number; end: number } => ({ start: node.start ?? 0, end: node.end ?? 0 });
const awaited = (node: Node): Node => effect((machine, [value]) => settle(machine, value), [node]);

export function keyOf(key: t.Node, computed: boolean | undefined): Node {
  if (key.type === 'PrivateName') return literal(`#${key.id.name}`);
  return key.type === 'Identifier' && !computed ? literal(key.name) : lowerExpression(key);
}

export function lowerTarget(node: t.Node, declares: boolean): Target {
  const part = (key: Node, value: t.Node): { key: Node; target: Target; fallback?: Node } =>
    value.type === 'AssignmentPattern'
      ? { key, target: lowerTarget(value.left, declares), fallback: lowerExpression(value.right) }
      : { key, target: lowerTarget(value, declares) };
  const restOf = (parts: (t.Node | null)[]): Target | undefined => {
    const last = parts.at(-1);
    return last?.type === 'RestElement' ? lowerTarget(last.argument, declares) : undefined;
  };
  switch (node.type) {
    case 'Identifier':
      return { kind: 'name', name: node.name, local: declares };
    case 'MemberExpression':
      return { kind: 'member', object: lowerExpression(node.object), key: keyOf(node.property, node.computed) };
    case 'ObjectPattern': {
      const parts = node.properties.flatMap((each) =>
        each.type === 'RestElement' ? [] : [part(keyOf(each.key, each.computed), each.value)],
      );
      return { kind: 'unpack', from: 'record', parts, rest: restOf(node.properties) };
    }
    case 'ArrayPattern': {
      const parts = node.elements.flatMap((each, index) =>
        each?.type === 'RestElement' ? [] : [each ? part(literal(index), each) : { key: literal(index), target: local('') }],
      );
      return { kind: 'unpack', from: 'list', parts, rest: restOf(node.elements) };
    }
    default:
      return 'expression' in node && typeof node.expression === 'object' ? lowerTarget(node.expression, declares) : local('');
  }
}

export const nameOf = (key: t.Node): string | undefined => (key.type === 'Identifier' ? key.name : undefined);
export const PARENT = '<parent>';

function lowerArguments(nodes: (t.Node | null)[]): Argument[] {
  return nodes.map((node) =>
    node?.type === 'SpreadElement'
      ? { value: lowerExpression(node.argument), spread: 'list' }
      : { value: node ? lowerExpression(node) : skip },
  );
}

/** `then`, `catch` and `finally` become `try`, which keeps each outcome with the output that led to it. */
function lowerChain(promise: Node, method: string, [first, second]: Node[]): Node {
  const onError = (body: Node, handler: Node): Extract<Node, { kind: 'try' }> => ({
    kind: 'try',
    body,
    caught: local('<error>'),
    handler: awaited(call(handler, variable('<error>'))),
  });
  if (method === 'finally') return { kind: 'try', body: awaited(promise), finalizer: call(first!) };
  if (method === 'catch') return onError(awaited(promise), first!);
  if (!second) return call(first!, awaited(promise));
  return { ...onError(assign(local('<value>'), awaited(promise)), second), otherwise: call(first!, variable('<value>')) };
}

function lowerCall(node: t.CallExpression | t.OptionalCallExpression | t.NewExpression): Node {
  const { callee } = node;
  const args = lowerArguments(node.arguments);
  if (callee.type === 'Import') return effect((machine, [name]) => importModule(machine, name), [args[0]!.value]);
  const parentCall = (key: Node): Node =>
    effect(callParent, [variable(PARENT), key, variable('this'), { kind: 'list', items: args }]);
  if (callee.type === 'Super') return parentCall(literal('constructor'));
  if (callee.type === 'MemberExpression') {
    if (callee.object.type === 'Super') return parentCall(keyOf(callee.property, callee.computed));
    const method = nameOf(callee.property) ?? '';
    if (/^(?:then|catch|finally)$/.test(method) && args.length > 0)
      return lowerChain(
        lowerExpression(callee.object),
        method,
        args.map(({ value }) => value),
      );
  }
  if (node.type === 'NewExpression') return effect(construct, [lowerExpression(callee), { kind: 'list', items: args }]);
  if (node.type === 'OptionalCallExpression') {
    const found = variable('<callee>');
    return block([
      assign(local('<callee>'), lowerExpression(callee)),
      logical('and', found, { kind: 'call', callee: found, args }),
    ]);
  }
  const plain: Node = { kind: 'call', callee: lowerExpression(callee), args };
  // Compilers wrap each import in a helper that copies its members, which a library's table does not list.
  const [wrapped] = /^__(?:toESM|importStar|importDefault)$/.test(nameOf(callee) ?? '') ? args : [];
  return wrapped
    ? choose(
        pure((_, [value]) => is(value, 'library'), wrapped.value),
        wrapped.value,
        plain,
      )
    : plain;
}

function lowerEntry(node: t.ObjectExpression['properties'][number]): Entry {
  if (node.type === 'SpreadElement') return { value: lowerExpression(node.argument) };
  const value = node.type === 'ObjectMethod' ? lowerFunction(node, nameOf(node.key)) : lowerNamed(node.value, node.key);
  return { key: keyOf(node.key, node.computed), value, at: spanOf(node) };
}

function lowerUnary({ operator, argument }: t.UnaryExpression): Node {
  if (operator === 'delete') return assign(lowerTarget(argument, false), skip);
  const operand = lowerExpression(argument);
  if (operator === '!') return negate(operand);
  if (operator === 'void') return block([operand, skip]);
  if (operator === 'typeof') return pure(typeOf, operand);
  return operator === '+' ? pure(numeric, operand) : pure(binary(operator), literal(0), operand);
}

export function lowerExpression(node: t.Node): Node {
  switch (node.type) {
    case 'StringLiteral':
    case 'NumericLiteral':
    case 'BooleanLiteral':
      return literal(node.value);
    case 'NullLiteral':
      return literal(null);
    case 'BigIntLiteral':
      return literal(Number(node.value));
    case 'RegExpLiteral':
      return effect(makeRegex, [literal(node.pattern), literal(node.flags)]);
    case 'TemplateLiteral':
      return pure(
        template,
        ...node.quasis.flatMap(({ value }, index) => [
          literal(value.cooked ?? value.raw),
          ...node.expressions.slice(index, index + 1).map(lowerExpression),
        ]),
      );
    case 'TaggedTemplateExpression':
      return located(
        call(
          lowerExpression(node.tag),
          listOf(node.quasi.quasis.map(({ value }) => literal(value.raw))),
          ...node.quasi.expressions.map(lowerExpression),
        ),
        spanOf(node),
      );
    case 'Identifier':
      return node.name === 'undefined' ? skip : variable(node.name);
    case 'ThisExpression':
    case 'Super':
      return variable('this');
    case 'MetaProperty':
      return pure(() => library('import.meta'));
    case 'ArrayExpression':
      return { kind: 'list', items: lowerArguments(node.elements) };
    case 'ObjectExpression':
      return { kind: 'record', entries: node.properties.map(lowerEntry) };
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return lowerFunction(node);
    case 'ClassExpression':
      return lowerClass(node);
    case 'MemberExpression':
    case 'OptionalMemberExpression':
      return {
        kind: 'member',
        object: lowerExpression(node.object),
        key: keyOf(node.property, node.computed),
        optional: node.type !== 'MemberExpression',
      };
    case 'CallExpression':
    case 'OptionalCallExpression':
    case 'NewExpression':
      return located(lowerCall(node), spanOf(node));
    case 'AwaitExpression':
      return awaited(lowerExpression(node.argument));
    case 'YieldExpression':
      return effect(yieldValue(node.delegate === true), [node.argument ? lowerExpression(node.argument) : skip]);
    case 'UnaryExpression':
      return lowerUnary(node);
    case 'UpdateExpression':
      return assign(
        lowerTarget(node.argument, false),
        pure(binary(node.operator[0]!), lowerExpression(node.argument), literal(1)),
      );
    case 'BinaryExpression':
      return pure(binary(node.operator), lowerExpression(node.left), lowerExpression(node.right));
    case 'LogicalExpression':
      return logical(logicals[node.operator], lowerExpression(node.left), lowerExpression(node.right));
    case 'ConditionalExpression':
      return choose(lowerExpression(node.test), lowerExpression(node.consequent), lowerExpression(node.alternate));
    case 'SequenceExpression':
      return block(node.expressions.map(lowerExpression));
    case 'AssignmentExpression': {
      const [target, value, operator] = [
        lowerTarget(node.left, false),
        lowerNamed(node.right, node.left),
        node.operator.slice(0, -1),
      ];
      if (isLogical(operator)) return logical(logicals[operator], lowerExpression(node.left), assign(target, value));
      return assign(target, operator ? pure(binary(operator), lowerExpression(node.left), value) : value);
    }
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'TSInstantiationExpression':
    case 'ParenthesizedExpression':
      return lowerExpression(node.expression);
    case 'TSQualifiedName':
      return member(lowerExpression(node.left), node.right.name);
    case 'JSXElement':
    case 'JSXFragment':
      return pure(unknownValue);
    default:
      return unreadable('it uses JavaScript syntax that is not followed');
  }
}
