// The state of one run, and the forking and merging of its paths.
import type { Behaviour, Invocation, Step } from '../behaviour';
import type { CallRecord } from './costs';
import type { FunctionNode, JumpKind, Span } from './form';
import { LimitReached, limits } from './limits';
import type { Process } from './process';
import type { Scope } from './scope';
import { rangeIn, type Source, type Sources } from './sources';
import { Cell, type Path, Store } from './store';
import { firstBlindHole, lastBlindHole } from './text';
import { type Atom, is, NOTHING, type Truth, union, unknown, type Value } from './values';

/** A path that has left the code around it, and waits for whatever catches it. */
export interface Jump {
  how: JumpKind;
  value: Value;
  path: Path;
  label?: string;
  frame?: Frame;
}
export interface Arrival {
  value: Value;
  path: Path;
}

export interface Frame {
  parent?: Frame;
  source: Source;
  at?: Span;
  note: string;
  code?: FunctionNode;
}
export type Blame = NonNullable<Behaviour['answer']>;
export interface Unread {
  reason: string;
  trail: () => Step[];
}

export class Machine {
  readonly store = new Store();
  /** False once the current path has jumped away. */
  alive = true;
  jumps: Jump[] = [];
  stdin?: Cell<Value>;
  stdout?: Cell<Value>;
  process!: Process;
  scope!: Scope;
  /** The code being run, and the calls that led to it. */
  at?: Span;
  frame?: Frame;
  nesting = 0;
  importDepth = 0;
  /** Inside a loop with an unknown number of turns, arithmetic gives unknown numbers. */
  summarising = 0;

  /** Why the exit status may be 2 on this path. */
  readonly statusBlame = new Cell<Blame | undefined>(undefined, (a, b) => a ?? b);
  /** Texts that look like answers, in the order in which they were built or printed. */
  readonly marks: { text: string; trail: Step[] }[] = [];
  /** Files that the hook writes and may read back. */
  readonly files = new Map<string, Cell<Value>>();
  readonly unread = new Map<string, Unread>();
  /** The scripts that ran as programs, the command's own first. */
  readonly programs = new Set<string>();
  /** Absent scripts that the hook looked for before running them. */
  readonly optionalScripts = new Set<string>();
  readsInput = false;
  missing?: Behaviour['missing'];
  notExecutable?: string;

  steps = 0;
  /** Counts what can shape the answer: output, exits, answer fields and code that cannot be followed. */
  answerEvents = 0;
  readonly callRecords = new Map<FunctionNode, CallRecord>();
  /** Whether an error was caught far from where it arose, and whether to take such errors for crashes. */
  caughtFromAfar = false;
  calm = false;

  private readonly holes = new Map<string, string>();

  constructor(
    readonly invocation: Invocation,
    readonly sources: Sources,
  ) {}

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps + this.store.moves / 8 > limits.steps) throw new LimitReached('it has too many steps to follow');
  }

  /** Runs each arm from the current state, and goes on from all that come back. */
  branch(...arms: (() => Value)[]): Value {
    const start = this.store.head;
    return this.meet(arms.map((arm) => this.follow(start, arm)));
  }

  follow(path: Path | undefined, run: () => Value): Arrival | undefined {
    if (!path) return undefined;
    this.store.moveTo(path);
    this.alive = true;
    return this.arrival(run());
  }

  arrival(value: Value): Arrival | undefined {
    return this.alive ? { value, path: this.store.head } : undefined;
  }

  meet(arrivals: (Arrival | undefined)[]): Value {
    const present = arrivals.filter((arrival) => arrival !== undefined);
    this.alive = present.length > 0;
    if (this.alive) this.store.merge(present.map(({ path }) => path));
    return union(present.map(({ value }) => value));
  }

  each(value: Value, run: (atom: Atom) => Value): Value {
    if (!this.alive) return NOTHING;
    if (!is(value, 'union')) return run(value);
    return value === NOTHING ? run(unknown()) : this.branch(...value.options.map((option) => () => run(option)));
  }

  when(truth: Truth, yes: () => Value, no: () => Value = () => undefined): Value {
    if (!this.alive) return NOTHING;
    if (truth === undefined) return this.branch(yes, no);
    return truth ? yes() : no();
  }

  jump(how: JumpKind, value: Value, label?: string): Value {
    if (this.alive) this.jumps.push({ how, value, label, path: this.store.head, frame: this.frame });
    this.alive = false;
    return NOTHING;
  }

  /** Removes and returns the matching jumps made since there were `count` of them. */
  takeJumps(count: number, matches: (jump: Jump) => boolean): Jump[] {
    if (this.jumps.length === count) return [];
    const taken: Jump[] = [];
    for (const jump of this.jumps.splice(count)) (matches(jump) ? taken : this.jumps).push(jump);
    return taken;
  }

  /** Runs code, and lands the matching jumps after it. */
  catching(matches: (jump: Jump) => boolean, run: () => Value): Value {
    const count = this.jumps.length;
    const value = run();
    const landed = this.takeJumps(count, matches);
    return landed.length === 0 ? value : this.meet([...landed, this.arrival(value)]);
  }

  /** Runs code in another scope. With a note, the place that it is entered from joins the trail. */
  enter<T>(scope: Scope, note: string | undefined, run: () => T, code?: FunctionNode): T {
    const { scope: outer, at, frame } = this;
    if (note !== undefined && outer) this.frame = { parent: frame, source: outer.source, at, note, code };
    this.scope = scope;
    const result = run();
    this.scope = outer;
    this.at = at;
    this.frame = frame;
    return result;
  }

  /** For another file or program. */
  descend<T>(run: () => T): T {
    if (++this.importDepth > limits.importDepth) throw new LimitReached('its scripts load each other too deeply');
    const result = run();
    this.importDepth--;
    return result;
  }

  trail(note: string): Step[] {
    this.answerEvents++;
    return this.deferredTrail(note)();
  }

  private deferredTrail(note: string): () => Step[] {
    const last: Frame | undefined = this.scope && { parent: this.frame, source: this.scope.source, at: this.at, note };
    return () => {
      const steps: Step[] = [];
      for (let frame: Frame | undefined = last; frame; frame = frame.parent) steps.unshift(lazyStep(frame));
      return steps.length > 0 ? steps : [{ note }];
    };
  }

  /** A hole for something that we cannot read. The reason completes "Not checked: …". */
  blind(reason: string): string {
    const key = `${reason}\n${this.scope?.source.file}\n${this.at?.start}`;
    if (!this.holes.has(key)) {
      const hole = String.fromCharCode(Math.min(firstBlindHole + this.holes.size, lastBlindHole));
      this.holes.set(key, hole);
      this.unread.set(hole, { reason, trail: this.deferredTrail('cannot be followed') });
    }
    return this.holes.get(key)!;
  }

  /** Code that we cannot follow runs here, so the process may print anything and end with any status. */
  doubt(hole: string): Value {
    this.answerEvents++;
    if (this.process.doubt.value === NOTHING) this.store.write(this.process.doubt, hole);
    return unknown(hole);
  }

  giveUp(reason: string): Value {
    return this.doubt(this.blind(reason));
  }

  blame(via: Blame['via'], note: string): void {
    this.store.write(this.statusBlame, { via, trail: this.trail(note) });
  }
}

/** Most trails are never shown, so lines are counted only when one is read. */
function lazyStep({ source, at, note }: Frame): Step {
  return {
    note,
    get at() {
      return at && rangeIn(source, at);
    },
  };
}
