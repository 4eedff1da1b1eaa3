// Imported files.
import { evaluate } from './evaluate';
import type { Machine } from './machine';
import { Scope } from './scope';
import { lower, type Source } from './sources';
import { create } from './things';
import { type Library, NOTHING, type Thing, type Value, valueCell } from './values';

/** Runs a file once on each path. Its members are its fields, then its top-level variables. */
export function loadModule(machine: Machine, source: Source, prepare: (module: Thing, scope: Scope) => void): Value {
  const { process } = machine;
  const cell = process.slot(`module ${source.file}`, () => valueCell(NOTHING));
  if (cell.value !== NOTHING) return cell.value;
  const module = create(machine, 'module');
  machine.store.write(cell, module);
  const scope = new Scope(undefined, source, true);
  process.moduleScopes.set(module, scope);
  const isEntry = machine.scope.source === source;
  machine.descend(() =>
    machine.enter(scope, isEntry ? undefined : `imports ${machine.sources.path.basename(source.file ?? '')}`, () => {
      machine.at = undefined;
      prepare(module, scope);
      machine.catching(
        ({ how }) => how === 'return',
        () => evaluate(machine, lower(process.language, source)),
      );
    }),
  );
  return module;
}

/** Code that we cannot read. Calling any of it leaves the process in doubt. */
export const unreadLibrary = (machine: Machine, name: string, reason: string): Library => ({
  kind: 'library',
  name: `<${name}>`,
  unread: machine.blind(reason),
});
