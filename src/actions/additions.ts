import { type Change, reverseChange } from '../claude/changes';
import { type Addition, noteAddition, removeAddition } from '../claude/ledger';
import { OVERRIDE } from '../claude/variables';
import type { Writing } from './writing';

export function describeAddition({ purpose, value }: Addition): string {
  return purpose === 'recording' ? 'the recording hook' : `${OVERRIDE}=${String(value)}`;
}

/** What cannot be listed could not be taken back, so it is not added. */
export async function noteOrReverse(home: string, addition: Addition, change: Change): Promise<void> {
  try {
    await noteAddition(home, addition);
  } catch (error) {
    await reverseChange(change);
    throw error;
  }
}

export async function takeBack({ surroundings, beforeWrite }: Writing, addition: Addition): Promise<void> {
  beforeWrite?.(addition.file);
  await removeAddition(surroundings.home, addition);
}
