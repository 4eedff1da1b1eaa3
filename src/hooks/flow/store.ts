// Everything that a script can change lives in cells. Writes form a tree, so a path through the script is one node of
// that tree: saving a path is free, and moving to another costs only what the two did differently.

export class Cell<T> {
  /** `value` is what the cell holds on paths that never wrote to it. */
  constructor(
    public value: T,
    readonly join: (a: T, b: T) => T,
  ) {}
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the tree holds cells of every type
type AnyCell = Cell<any>;

export interface Path {
  readonly parent: Path | undefined;
  readonly depth: number;
  readonly cell: AnyCell | undefined;
  readonly before: unknown;
  readonly after: unknown;
}

export class Store {
  head: Path = { parent: undefined, depth: 0, cell: undefined, before: undefined, after: undefined };
  /** Writes undone or redone, which count as steps. */
  moves = 0;

  write<T>(cell: Cell<T>, value: T): void {
    if (cell.value === value) return;
    this.head = { parent: this.head, depth: this.head.depth + 1, cell, before: cell.value, after: value };
    cell.value = value;
  }

  moveTo(target: Path, beforeChange?: (cell: AnyCell) => void): void {
    const set = ({ cell }: Path, value: unknown): void => {
      this.moves++;
      beforeChange?.(cell!);
      cell!.value = value;
    };
    const redo: Path[] = [];
    for (let from = this.head, to = target; from !== to;) {
      if (from.depth >= to.depth) {
        set(from, from.before);
        from = from.parent!;
      } else {
        redo.push(to);
        to = to.parent!;
      }
    }
    for (const write of redo.reverse()) set(write, write.after);
    this.head = target;
  }

  /** Leaves each cell holding whatever it holds on any of the paths. */
  merge(paths: Path[]): void {
    this.moveTo(paths.at(-1)!);
    if (paths.length === 1) return;
    const joined = new Map<AnyCell, unknown>();
    for (const path of paths.slice(0, -1).reverse()) {
      const touched = new Set<AnyCell>();
      this.moveTo(path, (cell) => {
        touched.add(cell);
        if (!joined.has(cell)) joined.set(cell, cell.value);
      });
      for (const cell of touched) joined.set(cell, cell.join(cell.value, joined.get(cell)));
    }
    for (const [cell, value] of joined) this.write(cell, value);
  }

  /** The cells written since an earlier point of this path, each with what it held there. */
  changesSince(start: Path): Map<AnyCell, unknown> {
    const changes = new Map<AnyCell, unknown>();
    for (let write = this.head; write.depth > start.depth; write = write.parent!) changes.set(write.cell!, write.before);
    return changes;
  }
}
