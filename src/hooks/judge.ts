// From a handler to what it does to subagents and suggestions, under the user's conditions.
import path from 'node:path';
import type { Disk } from '../claude/disk';
import { has } from '../claude/releases';
import { type Behaviour, type Calls, type Continues, type Invocation, NEVER, type SourceRange } from './behaviour';
import { behaviourOf } from './behaviours';
import { type Conditions, type Effect, mayContinue, worstCase } from './cost';
import type { Handler } from './handlers';
import { matchesAll, type Reach, reachOf } from './matcher';

/** Where hooks run. */
export interface Stage extends Conditions {
  platform: NodeJS.Platform;
  home: string;
  pluginsDir: string;
  folder: string;
  gitRoot?: string;
  /** `env` from settings. */
  env: Record<string, string>;
  /** Stands for every placeholder, the working directory and the git root. */
  root?: string;
  /** Files named by the user are judged as if in effect, so a script that lost its mode in a copy counts too. */
  asIfInEffect: boolean;
}

export interface Judged extends Effect {
  handler: Handler;
  reach: Reach;
  behaviour: Behaviour;
  invocation?: Invocation;
  isModel: boolean;
  continues: Continues;
  guarded: boolean;
  reachesSuggestion: boolean;
  /** Another handler that always answers `continue: false`, and so cancels this one's answer. */
  cancelledBy?: SourceRange;
}

const alike = (calls: Calls, more?: Partial<Behaviour>): Behaviour => ({
  subagent: calls,
  suggestion: calls,
  halts: false,
  files: [],
  ...more,
});
const unread = (reason: string): Behaviour => alike({ first: 'unknown', repeat: 'unknown' }, { unread: { reason, trail: [] } });

function invocationOf(
  { definition: { command, args, shell }, source }: Handler,
  names: string[] | undefined,
  stage: Stage,
): Invocation {
  const cwd = stage.root ?? source.project ?? stage.folder;
  const { plugin } = source;
  const pluginVariables = plugin && {
    CLAUDE_PLUGIN_ROOT: plugin.root,
    CLAUDE_PLUGIN_DATA: path.join(stage.pluginsDir, 'data', plugin.id.replace(/[^\w-]/g, '-')),
  };
  return {
    command: command!,
    args,
    shell,
    cwd,
    gitRoot: cwd === stage.folder && !stage.root ? stage.gitRoot : cwd,
    env: {
      HOME: stage.home,
      ...stage.env,
      CLAUDE_PROJECT_DIR: cwd,
      ...(stage.root && { CLAUDE_PLUGIN_ROOT: stage.root }),
      ...pluginVariables,
    },
    platform: stage.platform,
    suggestionAgentType: stage.suggestionType,
    agentTypes: names,
  };
}

function reachOfHandler({ matcher, onlyFor, inert }: Handler, stage: Stage): Reach {
  if (inert) return { subagents: false, suggestions: false };
  const version = worstCase(stage.version);
  if (onlyFor === undefined) return reachOf(matcher, stage.suggestionType, version);
  const { suggestions: matchesAgent, fault } = reachOf(matcher, onlyFor, version);
  return { subagents: matchesAgent, names: [onlyFor], suggestions: false, fault };
}

function behaviourWithoutCode({ type, prompt }: Handler['definition']): Behaviour {
  if (type === 'http') return unread('its answer comes from a server');
  if (type === 'mcp_tool') return unread('its answer comes from an MCP tool');
  // Nothing but its prompt can tell a model to let a repeat pass.
  return alike({ first: 'sometimes', repeat: prompt?.includes('stop_hook_active') ? 'never' : 'sometimes' });
}

/** The calls that count, once it is known how Claude Code treats this handler's answer. */
function heeded(calls: Calls, { definition, source }: Handler, { answer, onlyReports }: Behaviour, version: string): Calls {
  const isJson = answer?.via === 'additionalContext' || answer?.via === 'block';
  if (definition.async) return NEVER;
  if (onlyReports && !has(version, 'contextKeepsGoing')) return NEVER;
  return source.skill && definition.once && isJson ? { ...calls, repeat: 'never' } : calls;
}

export async function judge(handler: Handler, stage: Stage, disk: Disk): Promise<Judged> {
  const { definition } = handler;
  const reach = reachOfHandler(handler, stage);
  const runs = reach.subagents || reach.suggestions;
  const invocation = runs && definition.type === 'command' ? invocationOf(handler, reach.names, stage) : undefined;
  const found =
    reach.fault === 'endless'
      ? unread('its matcher takes too long to test')
      : invocation
        ? await behaviourOf(invocation, disk)
        : runs
          ? behaviourWithoutCode(definition)
          : alike(NEVER);
  const cannotStart = found.notExecutable !== undefined && !stage.asIfInEffect;
  const behaviour = cannotStart ? alike(NEVER, { notExecutable: found.notExecutable }) : found;

  const version = worstCase(stage.version);
  const subagent = reach.subagents ? heeded(behaviour.subagent, handler, behaviour, version) : NEVER;
  const suggestion = reach.suggestions ? heeded(behaviour.suggestion, handler, behaviour, version) : NEVER;
  const firsts = [subagent.first, suggestion.first];
  const always = (reach.subagents ? subagent : suggestion).first === 'always';
  const halts = behaviour.halts && !definition.async && !handler.source.skill;
  return {
    handler,
    reach,
    behaviour,
    invocation,
    subagent,
    suggestion,
    haltsSubagents: halts && !handler.onlyFor && (matchesAll(handler.matcher) || handler.matcher === '.+'),
    haltsSuggestions: halts && reach.suggestions,
    isModel: definition.type === 'prompt' || definition.type === 'agent',
    continues: always ? 'always' : firsts.some(mayContinue) ? 'sometimes' : firsts.includes('unknown') ? 'unknown' : 'never',
    guarded: [subagent, suggestion].every(({ repeat }) => repeat === 'never'),
    reachesSuggestion: mayContinue(suggestion.first),
  };
}

/** Handlers that run together, each knowing whether another halts the agent. */
export function withHalts(hooks: Judged[]): Judged[] {
  const halting = hooks.find(({ haltsSubagents }) => haltsSubagents);
  const haltsSuggestions = hooks.some((hook) => hook.haltsSuggestions);
  return hooks.map((hook) => {
    const isCancelled = mayContinue(hook.continues) && (haltsSuggestions || !hook.reachesSuggestion);
    return {
      ...hook,
      haltsSubagents: halting !== undefined,
      haltsSuggestions,
      cancelledBy: isCancelled ? halting?.handler.at : undefined,
    };
  });
}
