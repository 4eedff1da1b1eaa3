// Which plugins Claude Code loads, and from which folder.
import path from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import type { SourceRange } from '../hooks/behaviour';
import type { Disk } from './disk';
import { JsonDocument, listOr, objectOr } from './json-document';
import type { Scope, SettingsFile } from './settings';

export interface Plugin {
  id: string;
  root: string;
  /** An update overwrites the folder, so an edit there would be lost. */
  cached: boolean;
  /** The switch in `enabledPlugins`. A plugin that needs none has none. */
  enabledBy?: { scope: Scope; file: string; at: SourceRange };
  entry?: { document: JsonDocument; path: JSONPath };
}

export const manifestOf = (root: string): string => path.join(root, '.claude-plugin', 'plugin.json');

/** The folder of a marketplace entry whose source is a path. */
export function localSourceOf(marketplace: JsonDocument, entry: unknown): string | undefined {
  const { source } = objectOr(entry);
  const { pluginRoot } = objectOr(marketplace.value.metadata);
  if (typeof source !== 'string') return undefined;
  const base = typeof pluginRoot === 'string' && !source.startsWith('.') ? pluginRoot : '';
  return path.resolve(path.dirname(marketplace.file), '..', base, source);
}

function switchOf(settings: SettingsFile[], id: string): { on: boolean; by: Plugin['enabledBy'] } | undefined {
  const deciding = settings.find(({ values }) => Object.hasOwn(objectOr(values.enabledPlugins), id));
  if (!deciding) return undefined;
  const { scope, document, values } = deciding;
  return { on: objectOr(values.enabledPlugins)[id] === true, by: { scope, file: document.file, at: document.rangeAt(['enabledPlugins', id]) } };
}

function fromMarketplaces(disk: Disk, pluginsDir: string, settings: SettingsFile[], projects: string[]): Plugin[] {
  const ids = new Set(settings.flatMap(({ values }) => Object.keys(objectOr(values.enabledPlugins))));
  if (ids.size === 0) return [];
  const installed = objectOr(JsonDocument.read(disk, path.join(pluginsDir, 'installed_plugins.json'))?.value.plugins);
  const known = JsonDocument.read(disk, path.join(pluginsDir, 'known_marketplaces.json'))?.value ?? {};
  const catalogues = new Map<string, JsonDocument | undefined>();

  return [...ids].flatMap((id): Plugin[] => {
    const { on, by: enabledBy } = switchOf(settings, id)!;
    if (!on) return [];
    const [name, market = ''] = id.split('@');
    const { installLocation, source } = objectOr(known[market]);
    if (!catalogues.has(market) && typeof installLocation === 'string') {
      const file = installLocation.endsWith('.json') ? installLocation : path.join(installLocation, '.claude-plugin', 'marketplace.json');
      catalogues.set(market, JsonDocument.read(disk, file));
    }
    const catalogue = catalogues.get(market);
    const entries = listOr(catalogue?.value.plugins);
    const index = entries.findIndex((each) => objectOr(each).name === name);
    const entry = catalogue && index >= 0 ? { document: catalogue, path: ['plugins', index] } : undefined;

    const isLocal = ['directory', 'file'].includes(objectOr(source).source as string);
    const inPlace = isLocal && catalogue && localSourceOf(catalogue, entries[index]);
    if (inPlace) return [{ id, root: inPlace, cached: false, enabledBy, entry }];
    const records = [installed[id]].flat().map(objectOr);
    const record = records.find((each) => projects.includes(each.projectPath as string)) ?? records.find((each) => !each.projectPath);
    return typeof record?.installPath === 'string' ? [{ id, root: record.installPath, cached: true, enabledBy, entry }] : [];
  });
}

/** `<account>/<name>`, where a later generation is `<name>~g2`. */
function syncedRoots(disk: Disk, synced: string): string[] {
  const children = (folder: string): string[] => disk.list(folder).filter((name) => !/^\.|\.json$/.test(name)).map((name) => path.join(folder, name));
  const isPlugin = (root: string): boolean => disk.exists(manifestOf(root)) || disk.exists(path.join(root, 'hooks', 'hooks.json'));
  const roots = children(synced).flatMap((folder) => (isPlugin(folder) ? [folder] : children(folder).filter(isPlugin)));
  const generation = (root: string): number => Number(/~g(\d+)$/.exec(root)?.[1] ?? 0);
  return [...new Map(roots.sort((one, other) => generation(one) - generation(other)).map((root) => [root.replace(/~g\d+$/, ''), root])).values()];
}

/** `projects` are the folders that an install for one project may name. */
export function enabledPlugins(disk: Disk, configDir: string, settings: SettingsFile[], projects: [string, ...string[]]): Plugin[] {
  const pluginsDir = path.join(configDir, 'plugins');
  const unlessDisabled = (market: string, cached: boolean) => (root: string): Plugin[] => {
    const { name } = JsonDocument.read(disk, manifestOf(root))?.value ?? {};
    const id = `${typeof name === 'string' ? name : path.basename(root).replace(/~g\d+$/, '')}@${market}`;
    const state = switchOf(settings, id);
    return state?.on === false ? [] : [{ id, root, cached, enabledBy: state?.by }];
  };
  const amongSkills = [...new Set([path.join(configDir, 'skills'), path.join(projects[0], '.claude', 'skills')])]
    .flatMap((folder) => disk.list(folder).map((name) => path.join(folder, name)))
    .filter((root) => disk.exists(manifestOf(root)));
  return [
    ...fromMarketplaces(disk, pluginsDir, settings, projects),
    ...syncedRoots(disk, path.join(pluginsDir, 'synced')).flatMap(unlessDisabled('synced', true)),
    ...amongSkills.flatMap(unlessDisabled('skills-dir', false)),
  ];
}
