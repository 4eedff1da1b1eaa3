// Gathers the hooks of a folder, judges each, and applies the rules.
import { createHash } from 'node:crypto';
import { Disk, stampOf } from '../claude/disk';
import { findCheckout } from '../claude/git';
import { locate, type Surroundings } from '../claude/locations';
import { readSettings } from '../claude/settings';
import { readingsOf } from '../claude/snapshot';
import type { StateFile } from '../claude/state-file';
import { BLOCK_CAP, exported } from '../claude/variables';
import { switchesOf } from '../suggestions/switches';
import type { Unsaved } from './behaviour';
import { capOf, worstCase } from './cost';
import type { Finding, Remark } from './finding';
import { type Handler, handlersOf, identityOf, withoutDuplicates } from './handlers';
import { loadSources } from './in-effect';
import { judge, type Judged, type Stage } from './judge';
import { isClaudes, namedSources } from './named-file';
import type { Preferences } from './preferences';
import { ignoredFile } from './rules/ignored-file';
import { modelHook } from './rules/model-hook';
import { noEffect } from './rules/no-effect';
import { fileNotChecked, notChecked, pluginNotChecked } from './rules/not-checked';
import { overriddenSetting } from './rules/overridden-setting';
import { runsOnSuggestions } from './rules/runs-on-suggestions';
import { stopLoop } from './rules/stop-loop';
import { suggestionRetry } from './rules/suggestion-retry';
import type { HookSource } from './source';

/** The first rule that has something to say about a handler says it. */
const HANDLER_RULES = [modelHook, stopLoop, suggestionRetry, noEffect, notChecked, runsOnSuggestions];
const SHORTEST_SECRET = 8;

export interface CheckRequest {
  surroundings: Surroundings;
  stateFile: StateFile;
  version?: string;
  preferences: Preferences;
  /** Judge these files alone, as if they were in effect. */
  only?: string[];
  /** Judge these too, without counting those that are not in effect. */
  also?: string[];
  root?: string;
  unsaved?: Unsaved;
}

export interface Examined extends Judged {
  id: string;
  inEffect: boolean;
  finding?: Finding;
}

export interface Examination {
  stage: Stage;
  disk: Disk;
  sources: HookSource[];
  plugins: number;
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
  const hide = (text: string): string => secrets.reduce((hidden, [name, value]) => hidden.replaceAll(value, () => `$${name}`), text);
  return { ...remark, message: hide(remark.message), trail: remark.trail?.map((step) => ({ ...step, note: hide(step.note) })) };
}

export async function examine({ surroundings, stateFile, version, only, also = [], root, unsaved }: CheckRequest): Promise<Examination> {
  const { folder, platform, home, shell } = surroundings;
  const disk = new Disk(unsaved);
  const checkout = findCheckout(folder);
  const locations = locate(surroundings, checkout);
  const settings = readSettings(disk, locations);
  const readings = readingsOf(settings, stateFile, shell);
  const projects: [string, ...string[]] = checkout ? [folder, checkout.root, checkout.mainRoot] : [folder];
  const loaded = loadSources(disk, { settings, locations, projects, version: worstCase(version) });

  const sourcesIn = (file: string): HookSource[] => namedSources(disk, file, locations.pluginsDir, root);
  const inEffect = only ? only.flatMap(sourcesIn) : loaded.sources;
  const known = new Set(inEffect.map(({ document }) => document.file));
  // By stamp, since an editor may have reached one of these files through a link.
  const knownStamps = new Set([...known].map((file) => disk.stamps.get(file)));
  const extra = also.flatMap(sourcesIn).filter((source) => !knownStamps.has(stampOf(source.document.file)) && isClaudes(disk, source));
  // A named settings file is as if in effect, and so are the variables that it sets.
  const named = only ? inEffect.flatMap(({ scope, json, problem }) => (scope && json && !problem ? [json.value] : [])) : [];
  const env = Object.assign({}, ...[...settings.toReversed().map(({ values }) => values), ...named].map((values) => exported(values.env))) as Stage['env'];
  const stage: Stage = {
    version,
    cap: capOf(env[BLOCK_CAP] ?? readings.find(({ name }) => name === BLOCK_CAP)?.value, worstCase(version)),
    suggestionType: loaded.suggestionType,
    asIfInEffect: only !== undefined,
    platform, home, folder, env, root, pluginsDir: locations.pluginsDir, gitRoot: checkout?.root,
  };

  const handlersIn = (sources: HookSource[]): Handler[] => sources.flatMap((source) => handlersOf(source, stage.suggestionType));
  const running = only ? handlersIn(inEffect) : withoutDuplicates(handlersIn(inEffect.filter((source) => !source.problem && loaded.allows(source))));
  const counted = new Set(running);
  const hooks: Examined[] = [];
  for (const handler of [...running, ...handlersIn(extra.filter(({ problem }) => !problem))]) {
    const judged = await judge(handler, stage, disk);
    const facts = { id: idOf(handler), inEffect: counted.has(handler) && !handler.source.problem };
    const [remark] = handler.source.problem ? [] : HANDLER_RULES.flatMap((rule) => rule(judged, stage) ?? []);
    const finding = remark && { ...withoutValues(remark, env), at: handler.at, inEffect: facts.inEffect, hookId: facts.id };
    hooks.push({ ...judged, ...facts, finding });
  }

  const place = (remark: Remark | undefined, at: Finding['at'] | undefined, counts = true): Finding[] =>
    (remark && at ? [{ ...remark, at, inEffect: counts }] : []);
  const sources = [...inEffect, ...extra];
  const switches = switchesOf(readings);
  const findings = [
    ...sources.flatMap((source) => (source.problem
      ? place(source.problem.unread ? fileNotChecked(source.problem) : ignoredFile(source.problem, source), source.problem.at, !extra.includes(source))
      : [])),
    ...hooks.flatMap(({ finding }) => finding ?? []),
    ...(only ? [] : loaded.plugins.filter((plugin) => !disk.exists(plugin.root)).flatMap((plugin) => place(pluginNotChecked(plugin), plugin.enabledBy?.at))),
    ...readings.filter(({ file }) => file && known.has(file)).flatMap((reading) => place(overriddenSetting(reading, switches), reading.at)),
  ];
  return { stage, disk, sources, plugins: only ? 0 : loaded.plugins.length, hooks, findings };
}
