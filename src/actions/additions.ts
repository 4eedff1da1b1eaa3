import { type Addition, removeAddition } from '../claude/ledger';
import { OVERRIDE } from '../claude/variables';
import type { Writing } from './writing';

export function describeAddition({ purpose, value }: Addition): string {
  return purpose === 'recording' ? 'the recording hook' : `${OVERRIDE}=${String(value)}`;
}

export async function takeBack({ surroundings, beforeWrite }: Writing, addition: Addition): Promise<void> {
  beforeWrite?.(addition.file);
  await removeAddition(surroundings.home, addition);
}
