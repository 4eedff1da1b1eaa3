import type { File } from '@babel/types';
import { invoke, libraryMember } from '../../flow/calls';
import { evaluate } from '../../flow/evaluate';
import { located, type Node, unreadable } from '../../flow/form';
import { DIALECT } from '../../flow/interpreters';
import type { Language } from '../../flow/language';
import type { Machine } from '../../flow/machine';
import { resolvePath } from '../../flow/paths';
import { lower, type Source } from '../../flow/sources';
import { library, type Value } from '../../flow/values';
import { childFunctions } from './children';
import { dataFunctions } from './data';
import { eventFunctions, runTasks } from './events';
import { runModule } from './imports';
import { lowerStatements } from './statements';
import { constants, exitCode, systemFunctions } from './system';

export const isTypeScript = ({ file }: Source): boolean => /\.[cm]?tsx?$/.test(file ?? '');

export function parseJavaScript(source: Source): File {
  return (require('@babel/parser') as typeof import('@babel/parser')).parse(source.text, {
    sourceType: 'module',
    strictMode: false,
    errorRecovery: true,
    attachComment: false,
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
    plugins: isTypeScript(source) ? ['typescript', 'decorators-legacy'] : [],
  });
}

function lowerFile(source: Source): Node {
  try {
    return lowerStatements(parseJavaScript(source).program.body);
  } catch (error) {
    const start = (error as { pos?: number }).pos;
    return start === undefined
      ? unreadable('its code is nested too deeply')
      : located(unreadable('its JavaScript cannot be parsed'), { start, end: start + 1 });
  }
}

function run(machine: Machine, source: Source): Value {
  const { process } = machine;
  process.slot('entry', () => source);
  if (source.file) process.argv[0] = resolvePath(machine, process.argv[0]);
  if (process.env.get(DIALECT) === 'print') invoke(machine, library('console.log'), evaluate(machine, lower(javascript, source)));
  else runModule(machine, source);
  runTasks(machine);
  return exitCode(machine).value;
}

function main(machine: Machine, source: Source): Value {
  const status = machine.catching(
    ({ how }) => how === 'exit' && machine.process.atExit.length > 0,
    () => run(machine, source),
  );
  machine.store.write(exitCode(machine), status);
  for (const listener of machine.process.atExit) invoke(machine, listener, status);
  return exitCode(machine).value;
}

export const javascript: Language = {
  dialect: (source) => (isTypeScript(source) ? 'typescript' : 'javascript'),
  lower: lowerFile,
  main,
  global: (machine, name) => (name === 'this' ? undefined : libraryMember(machine, library(''), name)),
  functions: { ...dataFunctions(), ...eventFunctions(), ...childFunctions(), ...systemFunctions() },
  constants,
  none: undefined,
  initializer: 'constructor',
};
