import type { Source } from './sources';
import type { Cell } from './store';
import { NOTHING, type Value, valueCell } from './values';

export class Scope {
  readonly cells = new Map<string, Cell<Value>>();

  /** Assignments do not pass an `isolated` scope: the top of a file, or a subshell. */
  constructor(
    readonly parent: Scope | undefined,
    readonly source: Source,
    readonly isolated = false,
  ) {}

  /** The cell that a read of this name sees on the current path. */
  find(name: string): Cell<Value> | undefined {
    const cell = this.cells.get(name);
    return cell && cell.value !== NOTHING ? cell : this.parent?.find(name);
  }

  declare(name: string, initial: Value = NOTHING): Cell<Value> {
    if (!this.cells.has(name)) this.cells.set(name, valueCell(initial));
    return this.cells.get(name)!;
  }

  /** The scope that an assignment to this name changes. */
  owner(name: string): Scope {
    return this.cells.has(name) || this.isolated || !this.parent ? this : this.parent.owner(name);
  }
}
