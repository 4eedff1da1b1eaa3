import { createVSIX } from '@vscode/vsce';
import fs from 'node:fs';
import { vsix } from './programs.mjs';

await import('./build.mjs');
await createVSIX({ packagePath: vsix, dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false });
console.log(`${vsix}: ${Math.round(fs.statSync(vsix).size / 1024)} KB`);
