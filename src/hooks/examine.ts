// Judges each handler that the survey found, and applies the rules.
import { createHash } from 'node:crypto';
import { switchesOf } from '../suggestions/switches';
import type { Finding, Remark } from './finding';
import { type Handler, identityOf } from './handlers';
import { judge, type Judged, type Stage, withHalts } from './judge';
import { ignoredFile } from './rules/ignored-file';
import { modelHook } from './rules/model-hook';
import { noEffect } from './rules/no-effect';
import { fileNotChecked, notChecked, pluginNotChecked } from './rules/not-checked';
import { overriddenSetting } from './rules/overridden-setting';
import { runsOnSuggestions } from './rules/runs-on-suggestions';
import { stopLoop } from './rules/stop-loop';
import { suggestionRetry } from './rules/suggestion-retry';
import type { HookSource } from './source';
import { type CheckRequest, type Survey, survey } from './survey';

/** The first rule that has something to say about a handler says it. */
const HANDLER_RULES = [modelHook, noEffect, stopLoop, suggestionRetry, notChecked, runsOnSuggestions];
const SHORTEST_SECRET = 8;

export interface Examined extends Judged {
  id: string;
  inEffect: boolean;
  finding?: Finding;
}

export interface Examination extends Survey {
  hooks: Examined[];
  findings: Finding[];
}

/** A digest, since a command can hold a token and the id goes into shared settings. */
function idOf(handler: Handler): string {
  const owner = handler.source.plugin?.id.split('@')[0] ?? handler.definition.type ?? 'hook';
  return `${owner}:${createHash('sha256').update(identityOf(handler)).digest('hex').slice(0, 12)}`;
}

/** A path in a message can be built from a variable, whose value is not ours to show. */
function withoutValues(remark: Remark, env: Stage['env']): Remark {
  const secrets = Object.entries(env).filter(([, value]) => value.length >= SHORTEST_SECRET);
  const hide = (text: string): string =>
    secrets.reduce((hidden, [name, value]) => hidden.replaceAll(value, () => `$${name}`), text);
  return { ...remark, message: hide(remark.message), trail: remark.trail?.map((step) => ({ ...step, note: hide(step.note) })) };
}

function examined(judged: Judged, stage: Stage, counts: boolean): Examined {
  const { handler } = judged;
  const id = idOf(handler);
  // The file's own finding says all there is to say about a hook in a skipped file.
  if (handler.source.problem) return { ...judged, id, inEffect: false };
  const [remark] = HANDLER_RULES.flatMap((rule) => rule(judged, stage) ?? []);
  const finding = remark && { ...withoutValues(remark, stage.env), at: handler.at, inEffect: counts, hookId: id };
  return { ...judged, id, inEffect: counts, finding };
}

const placed = (remark: Remark | undefined, at: Finding['at'] | undefined, inEffect = true): Finding[] =>
  remark && at ? [{ ...remark, at, inEffect }] : [];

function fileFindings(sources: HookSource[], inEffect: boolean): Finding[] {
  return sources.flatMap((source) => {
    const { problem } = source;
    return problem ? placed(problem.unread ? fileNotChecked(problem) : ignoredFile(problem, source), problem.at, inEffect) : [];
  });
}

function settingFindings({ disk, readings, plugins, inEffect }: Survey): Finding[] {
  const switches = switchesOf(readings);
  const files = new Set(inEffect.sources.map(({ document }) => document.file));
  return [
    ...plugins
      .filter(({ root }) => !disk.exists(root))
      .flatMap((plugin) => placed(pluginNotChecked(plugin), plugin.enabledBy?.at)),
    ...readings
      .filter(({ file }) => file && files.has(file))
      .flatMap((reading) => placed(overriddenSetting(reading, switches), reading.at)),
  ];
}

export async function examine(request: CheckRequest): Promise<Examination> {
  const found = survey(request);
  const { disk, stage, inEffect, extra } = found;
  async function judgeEach(handlers: Handler[]): Promise<Judged[]> {
    const judged = [];
    for (const handler of handlers) judged.push(await judge(handler, stage, disk));
    return judged;
  }
  const hooks = [
    ...withHalts(await judgeEach(inEffect.handlers)).map((judged) => examined(judged, stage, true)),
    ...(await judgeEach(extra.handlers)).map((judged) => examined(judged, stage, false)),
  ];
  const findings = [
    ...fileFindings(inEffect.sources, true),
    ...fileFindings(extra.sources, false),
    ...hooks.flatMap(({ finding }) => finding ?? []),
    ...settingFindings(found),
  ];
  return { ...found, hooks, findings };
}
