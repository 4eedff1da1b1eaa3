// Lezer's Python tree, in the shape that the lowering wants.
import type { parser } from '@lezer/python';
import type { Span } from '../../flow/form';

type LezerNode = ReturnType<typeof parser.parse>['topNode'];

export class Syntax {
  private cached?: Syntax[];

  constructor(private readonly node: LezerNode, readonly source: string) {}

  get name(): string { return this.node.name; }
  get text(): string { return this.source.slice(this.node.from, this.node.to); }
  get span(): Span { return { start: this.node.from, end: this.node.to }; }
  get isError(): boolean { return this.node.type.isError; }

  get children(): Syntax[] {
    if (!this.cached) {
      this.cached = [];
      for (let child = this.node.firstChild; child; child = child.nextSibling) {
        if (child.name !== 'Comment') this.cached.push(new Syntax(child, this.source));
      }
    }
    return this.cached;
  }

  /** The children without the brackets around them. */
  get inner(): Syntax[] { return this.children.slice(1, -1); }

  child(name: string): Syntax | undefined {
    return this.children.find((each) => each.name === name);
  }
}

export function parsePython(text: string): Syntax {
  // The grammar lacks a bare `yield`. Only its place in the flow matters, and `pass` has that too.
  const source = text.replace(/^([ \t]+)yield(?=[ \t]*(?:#.*)?\r?$)/gm, '$1pass ');
  return new Syntax((require('@lezer/python') as { parser: typeof parser }).parser.parse(source).topNode, source);
}

/** The runs of nodes between separators. */
export function splitAt(nodes: Syntax[], separator: string): Syntax[][] {
  const groups: Syntax[][] = [[]];
  for (const node of nodes) {
    if (node.name === separator) groups.push([]);
    else groups.at(-1)!.push(node);
  }
  return groups.filter((group) => group.length > 0);
}
