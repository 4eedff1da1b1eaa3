// What there is to check: the sources of hooks, the switches, and the conditions under which hooks run.
import { Disk, stampOf } from '../claude/disk';
import { findCheckout } from '../claude/git';
import { locate, type Surroundings } from '../claude/locations';
import type { Plugin, Setup } from '../claude/plugins';
import { readSettings } from '../claude/settings';
import { type Reading, readingsOf } from '../claude/snapshot';
import type { StateFile } from '../claude/state-file';
import { BLOCK_CAP, exported } from '../claude/variables';
import type { Unsaved } from './behaviour';
import { capOf, worstCase } from './cost';
import { type Handler, handlersOf, withoutDuplicates } from './handlers';
import { loadSources } from './in-effect';
import type { Stage } from './judge';
import { isClaudes, namedSources } from './named-file';
import type { Preferences } from './preferences';
import type { HookSource } from './source';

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

export interface Survey {
  disk: Disk;
  stage: Stage;
  readings: Reading[];
  plugins: Plugin[];
  inEffect: { sources: HookSource[]; handlers: Handler[] };
  extra: { sources: HookSource[]; handlers: Handler[] };
}

export function survey({ surroundings, stateFile, version, only, also = [], root, unsaved }: CheckRequest): Survey {
  const { folder, platform, home, shell } = surroundings;
  const disk = new Disk(unsaved);
  const checkout = findCheckout(folder);
  const locations = locate(surroundings, checkout);
  const settings = readSettings(disk, locations);
  const readings = readingsOf(settings, stateFile, shell);
  const projects: Setup['projects'] = checkout ? [folder, checkout.root, checkout.mainRoot] : [folder];
  const { allows, suggestionType, ...loaded } = loadSources(disk, { settings, locations, projects, version: worstCase(version) });

  const sourcesIn = (file: string): HookSource[] => namedSources(disk, file, locations.pluginsDir, root);
  const sources = only ? only.flatMap(sourcesIn) : loaded.sources;
  // By stamp, since an editor may have reached one of these files through a link.
  const known = new Set(sources.map(({ document }) => disk.stamps.get(document.file)));
  const extra = also.flatMap(sourcesIn).filter((source) => !known.has(stampOf(source.document.file)) && isClaudes(disk, source));

  // A named settings file is as if in effect, and so are the variables that it sets.
  const named = only ? sources.flatMap(({ scope, json, problem }) => (scope && json && !problem ? [json.value] : [])) : [];
  const weakestFirst = [...settings.toReversed().map(({ values }) => values), ...named];
  const env = Object.fromEntries(weakestFirst.flatMap((values) => Object.entries(exported(values.env))));
  const cap = capOf(env[BLOCK_CAP] ?? readings.find(({ name }) => name === BLOCK_CAP)?.value, worstCase(version));
  const place = { platform, home, folder, root, pluginsDir: locations.pluginsDir, gitRoot: checkout?.root };

  const handlersIn = (some: HookSource[]): Handler[] => some.flatMap((source) => handlersOf(source, suggestionType));
  const isObeyed = (source: HookSource): boolean => !source.problem && allows(source);
  return {
    disk,
    stage: { ...place, version, cap, suggestionType, env, asIfInEffect: only !== undefined },
    readings,
    plugins: only ? [] : loaded.plugins,
    inEffect: { sources, handlers: only ? handlersIn(sources) : withoutDuplicates(handlersIn(sources.filter(isObeyed))) },
    extra: { sources: extra, handlers: handlersIn(extra.filter(({ problem }) => !problem)) },
  };
}
