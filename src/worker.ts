// Whatever can be slow runs here, off the extension host's thread.
import { parentPort } from 'node:worker_threads';
import { ActivityReader } from './activity/reader';
import type { ActivityRequest } from './activity/request';
import { Disk } from './claude/disk';
import { installedVersion } from './claude/installed-version';
import type { Surroundings } from './claude/locations';
import { locationsOf } from './claude/snapshot';
import { readStateFile } from './claude/state-file';
import { check } from './hooks/check';
import type { Finding } from './hooks/finding';
import { fixesFor } from './hooks/fixes/fixes';
import type { CheckRequest } from './hooks/survey';

const reader = new ActivityReader();

const services = {
  readStateFile,
  check,
  async installedVersion(surroundings: Surroundings) {
    const disk = new Disk();
    return { version: await installedVersion(surroundings, locationsOf(surroundings).configDir, disk), stamps: disk.stamps };
  },
  fixes: ({ request, finding }: { request: CheckRequest; finding: Finding }) => fixesFor(request, finding),
  glance: (request: ActivityRequest) => reader.glance(request),
  activity: (request: ActivityRequest, onProgress: (fraction: number) => void) => reader.read(request, onProgress),
};

export type Services = typeof services;
export type Question = { id: number; service: keyof Services; argument: unknown };
export type Answer = { id: number } & ({ result: unknown } | { error: string } | { progress: number });

async function serve({ id, service, argument }: Question): Promise<void> {
  const answer = (message: Answer): void => parentPort!.postMessage(message);
  try {
    answer({ id, result: await services[service](argument as never, (progress) => answer({ id, progress })) });
  } catch (error) {
    answer({ id, error: (error as Error).message });
  }
}

parentPort!.on('message', (question: Question) => void serve(question));
