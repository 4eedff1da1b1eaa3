// Installs the npm packages unless they are up to date. It runs before any of them exists.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

const savedAt = (file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (savedAt('node_modules/.package-lock.json') < savedAt('package-lock.json'))
  execSync('npm ci --no-audit --no-fund', { stdio: 'inherit' });
