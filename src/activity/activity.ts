// What the view and the command line show, put together from the timelines.
import type { Stamps } from '../claude/disk';
import type { LoggedHook, LoggedSubagent, LoggedSuggestion } from '../claude/traces/debug-log';
import { hookName } from '../claude/traces/hook-name';
import type { Tokens } from '../claude/traces/values';
import { namesOf, type Turn } from '../suggestions/timeline';
import { pathOf, type Step, type Totals, totalsOf } from '../suggestions/totals';
import type { LiveStreak } from '../suggestions/status';

/** Totals cover every turn that was read, but only the newest are listed. */
const LISTED_TURNS = 500;

export interface Watched {
  /** Read again when one of these changes. */
  stamps: Stamps;
}

export interface Glance extends Watched {
  streak?: LiveStreak;
  lastTurn?: string;
  /** Recorded replies wait to be kept or purged, which a glance after this many milliseconds can do. */
  againIn?: number;
}

export interface Conversation {
  id: string;
  title: string;
  running: boolean;
  streak?: LiveStreak;
  sources: ('transcript' | 'recording' | 'debug log')[];
  /** Oldest first. */
  turns: Turn[];
  /** Those before the first that is listed. */
  earlierTurns: number;
}

export interface Suggestion extends Partial<Tokens> {
  at: number;
  requests: number;
  repeats: number;
  hooks: string[];
}

export interface Subagent extends Suggestion {
  agentType: string;
}

/** A hook that made agents repeat, and the requests that it added. */
export interface Culprit {
  name: string;
  suggestionRepeats: number;
  subagentRepeats: number;
}

/** Safe to show and to print. */
export interface Report {
  /** The file that the user opened. */
  debugLog?: string;
  /** The user's release of Claude Code, whose filters apply to a text that is tried. */
  version?: string;
  /** Of the most recently active running conversation. */
  streak?: LiveStreak;
  /** Most recently active first. */
  conversations: Conversation[];
  path: Step[];
  totals: Totals;
  /** These three come from debug logs, so they are counted. */
  suggestions: Suggestion[];
  subagents: Subagent[];
  culprits: Culprit[];
  skipped: { damagedLines: number; unknownLines: number; unreadableFiles: string[] };
}

export interface Activity extends Report, Watched {
  /** How the log names each culprit. A command can hold secrets, so it stays out of the report. */
  culpritCommands: (string | undefined)[];
}

export interface Findings extends Pick<Report, 'debugLog' | 'conversations' | 'skipped'> {
  suggestions: LoggedSuggestion[];
  subagents: (LoggedSubagent & { tokens?: Tokens })[];
}

function culpritsIn({ suggestions, subagents }: Findings): [LoggedHook, Culprit][] {
  const culprits = new Map<string, [LoggedHook, Culprit]>();
  for (const [runs, total] of [
    [suggestions, 'suggestionRepeats'],
    [subagents, 'subagentRepeats'],
  ] as const) {
    for (const { hooks, repeats } of runs) {
      for (const hook of hooks) {
        const key = hook.command ?? hookName(hook);
        if (!culprits.has(key)) culprits.set(key, [hook, { name: hookName(hook), suggestionRepeats: 0, subagentRepeats: 0 }]);
        culprits.get(key)![1][total] += repeats;
      }
    }
  }
  const repeatsOf = ([, culprit]: [LoggedHook, Culprit]): number => culprit.suggestionRepeats + culprit.subagentRepeats;
  return [...culprits.values()].sort((one, other) => repeatsOf(other) - repeatsOf(one));
}

export function activityOf(findings: Findings, version: string | undefined, watched: Watched): Activity {
  const { debugLog, conversations, suggestions, subagents, skipped } = findings;
  const turns = conversations.flatMap((conversation) => conversation.turns);
  const path = pathOf(turns);
  const culprits = culpritsIn(findings);
  const runOf = ({ at, requests, repeats, hooks, tokens }: Findings['subagents' | 'suggestions'][number]): Suggestion => ({
    at,
    requests,
    repeats,
    hooks: namesOf(hooks),
    ...tokens,
  });
  return {
    debugLog,
    version,
    streak: conversations.find(({ running }) => running)?.streak,
    conversations: conversations.map((conversation) => ({
      ...conversation,
      turns: conversation.turns.slice(-LISTED_TURNS),
      earlierTurns: conversation.earlierTurns + Math.max(0, conversation.turns.length - LISTED_TURNS),
    })),
    path,
    totals: totalsOf(turns, path, debugLog === undefined),
    suggestions: suggestions.map(runOf),
    subagents: subagents.map((subagent) => ({ agentType: subagent.agentType, ...runOf(subagent) })),
    culprits: culprits.map(([, culprit]) => culprit),
    skipped,
    culpritCommands: culprits.map(([{ command }]) => command),
    ...watched,
  };
}

export function reportOf(activity: Activity): Report {
  const { debugLog, version, streak, conversations, path, totals, suggestions, subagents, culprits, skipped } = activity;
  return { debugLog, version, streak, conversations, path, totals, suggestions, subagents, culprits, skipped };
}
