// Everything that the verdict needs, as plain data.
import type { SourceRange } from '../hooks/behaviour';
import type { Disk } from './disk';
import { findCheckout } from './git';
import type { Problem } from './json-document';
import { locate, type Locations, type Surroundings } from './locations';
import { readSessions, type Session } from './sessions';
import { readSettings, type Scope, type SettingsFile } from './settings';
import type { StateFile } from './state-file';
import { knownVariables, SETTING } from './variables';

/** One value of a switch, and where it stands. */
export interface Reading {
  name: string;
  value: string;
  origin: Scope | 'state' | 'shell';
  file?: string;
  at?: SourceRange;
  changedAt?: number;
}

export interface Snapshot {
  locations: Locations;
  /** There is a config folder or a state file. */
  found: boolean;
  stateFile: StateFile;
  /** Strongest first. */
  readings: Reading[];
  skipped: Problem[];
  /** Open conversations, each with the switches of its own folder. */
  running: { session: Session; readings: Reading[] }[];
}

export function locationsOf(surroundings: Surroundings): Locations {
  return locate(surroundings, findCheckout(surroundings.folder));
}

export function readingsOf(settings: SettingsFile[], stateFile: StateFile, shell: Surroundings['shell']): Reading[] {
  const fromSettings = settings.flatMap(({ scope, document, values, changedAt }) => {
    const reading = (name: string, value: string, path: string[]): Reading => ({
      name,
      value,
      origin: scope,
      file: document.file,
      at: document.rangeAt(path),
      changedAt,
    });
    return [
      ...Object.entries(knownVariables(values.env)).map(([name, value]) => reading(name, value, ['env', name])),
      ...(typeof values[SETTING] === 'boolean' ? [reading(SETTING, String(values[SETTING]), [SETTING])] : []),
    ];
  });
  return [
    ...fromSettings,
    ...Object.entries(stateFile.saved?.env ?? {}).map(([name, value]): Reading => ({
      name,
      value,
      origin: 'state',
      file: stateFile.file,
    })),
    ...Object.entries(knownVariables(shell)).map(([name, value]): Reading => ({ name, value, origin: 'shell' })),
  ];
}

/** The state file is passed in, since a large one is read elsewhere. */
export function takeSnapshot(disk: Disk, surroundings: Surroundings, locations: Locations, stateFile: StateFile): Snapshot {
  const settings = readSettings(disk, locations);
  const readings = readingsOf(settings, stateFile, surroundings.shell);
  const readingsIn = (folder: string): Reading[] => {
    const there = locationsOf({ ...surroundings, folder });
    return readingsOf(
      readSettings(disk, { ...locations, project: there.project, local: there.local }),
      stateFile,
      surroundings.shell,
    );
  };
  return {
    locations,
    found: stateFile.exists || disk.exists(locations.configDir),
    stateFile,
    readings,
    skipped: settings.flatMap(({ problem }) => problem ?? []),
    running: readSessions(disk, locations.configDir).map((session) => ({
      session,
      readings: session.cwd === surroundings.folder ? readings : readingsIn(session.cwd),
    })),
  };
}
