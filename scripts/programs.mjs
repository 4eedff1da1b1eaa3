// Finds the programs that the demo and the tests drive, and installs those that it can.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const checkout = path.join(import.meta.dirname, '..');
export const vsix = path.join(checkout, 'suggestion-lens.vsix');
export const NEWEST_EDITOR = '4.114.0';
export const OLDEST_EDITOR = '4.99.4';

export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => path.join(folder, name + ending))))
    .find(fs.existsSync);
}

export function buildPackage() {
  execFileSync(process.execPath, [path.join(checkout, 'scripts/package.mjs')], {
    cwd: checkout,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

/** A Debian package's program. It is installed when we are root and apt is there. */
export function systemProgram(debianName, ...otherNames) {
  if (!onPath(debianName, ...otherNames) && onPath('apt-get') && process.getuid?.() === 0) {
    console.log(`Installing ${debianName}`);
    const options = { stdio: ['ignore', 'ignore', 'inherit'], env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    spawnSync('apt-get', ['update', '-qq'], options);
    spawnSync('apt-get', ['install', '-y', '-qq', debianName], options);
  }
  return onPath(debianName, ...otherNames);
}

export function chromium() {
  const onMac = ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'].find(fs.existsSync);
  return process.env.CHROMIUM ?? onMac ?? systemProgram('chromium', 'chromium-browser', 'google-chrome');
}

/** conda's own launcher takes the wrong Node and splits its arguments. */
function inPrefix(prefix) {
  const entry = path.join(prefix, 'share/code-server/out/node/entry.js');
  return fs.existsSync(entry) ? [path.join(prefix, 'bin/node'), entry] : undefined;
}

/** The command that starts code-server. One on PATH serves unless an older version is asked for. */
export function codeServer(version = NEWEST_EDITOR) {
  const own = version === NEWEST_EDITOR && onPath('code-server');
  if (own) return inPrefix(path.resolve(fs.realpathSync(own), '../..')) ?? [own];
  const prefix = path.join(checkout, '.cache', `code-server-${version}`);
  const done = path.join(prefix, 'installed');
  if (!fs.existsSync(done)) {
    if (!onPath('micromamba')) return undefined;
    console.log(`Installing code-server ${version}`);
    fs.rmSync(prefix, { recursive: true, force: true });
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `code-server=${version}`], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    fs.writeFileSync(done, '');
  }
  return inPrefix(prefix);
}
