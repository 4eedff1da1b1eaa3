// The recording as one pass sees it: which replies are suggestions, and the removal of the rest.
import path from 'node:path';
import { statOf } from '../claude/disk';
import { MAX_AGE_MS, MAX_REPLIES, type Reply, type ReplyStore, SETTLED_MS } from '../claude/traces/replies';
import { followTranscript, type Transcript } from '../claude/traces/transcript';
import { recordedSuggestions } from '../suggestions/evidence';
import type { Traces } from '../suggestions/timeline';
import type { Reading } from './reading';
import { START_MARK } from './recording';

export class Recorded {
  private readonly bySession = new Map<string, Reply[]>();
  private readonly since: number;

  private constructor(
    private readonly reading: Reading,
    private readonly store: ReplyStore,
    replies: Reply[],
    isOn: boolean,
  ) {
    for (const reply of replies) {
      if (!this.bySession.get(reply.sessionId)?.push(reply)) this.bySession.set(reply.sessionId, [reply]);
    }
    const startedAt = (isOn && statOf(path.join(store.folder, START_MARK))?.mtimeMs) || Infinity;
    // Near the bound, older replies may have been deleted.
    const oldest = replies.length > 0.9 * MAX_REPLIES ? replies[0]!.at : 0;
    this.since = Math.max(startedAt, oldest, reading.now - MAX_AGE_MS);
  }

  static async load(reading: Reading, store: ReplyStore, isOn: boolean): Promise<Recorded> {
    return new Recorded(reading, store, await store.load(reading.disk, reading.now), isOn);
  }

  of(sessionId: string, { turns }: Transcript): Pick<Traces, 'recorded' | 'recordedSince'> {
    const replies = this.bySession.get(sessionId) ?? [];
    // Only a reply proves that the hook runs in this conversation: it may have other settings, or no shell for the hook.
    const isHeard = replies.some(({ at }) => at >= this.since);
    return { recorded: recordedSuggestions(turns, replies), recordedSince: isHeard ? this.since : Infinity };
  }

  /** Purges what is no suggestion, in the conversations of every folder. Gives the time after which the rest can be judged. */
  async tidy(): Promise<number | undefined> {
    let isUnfinished = false;
    for (const replies of this.bySession.values()) {
      const unjudged = replies.filter(({ kept }) => !kept);
      if (unjudged.length === 0) continue;
      const tail = this.reading.tail(unjudged[0]!.transcript, followTranscript);
      await this.reading.catchUp(tail);
      const suggestions = new Set([...recordedSuggestions(tail.sink.turns, replies).values()].flat());
      for (const reply of unjudged) {
        const isSettled = this.reading.now - reply.at > SETTLED_MS;
        const isSuggestion = suggestions.has(reply);
        isUnfinished ||= !isSettled;
        if (isSuggestion && isSettled) await this.store.keep(reply);
        if (!isSuggestion && (isSettled || tail.sink.turns.some(({ at }) => at > reply.at))) await this.store.purge(reply);
      }
    }
    return isUnfinished ? SETTLED_MS : undefined;
  }
}
