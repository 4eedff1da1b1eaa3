import type { SourceRange } from '../hooks/behaviour';

/** Turns offsets in a text into lines and columns. */
export class Lines {
  private starts?: number[];

  constructor(
    private readonly file: string,
    private readonly text: string,
  ) {}

  range(offset: number, length: number): SourceRange {
    const [line, column] = this.position(offset);
    const [endLine, endColumn] = this.position(offset + length);
    return { file: this.file, line, column, endLine, endColumn };
  }

  private position(offset: number): [number, number] {
    const starts = (this.starts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)]);
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return [low + 1, offset - starts[low]! + 1];
  }
}
