import { build } from 'esbuild';
import fs from 'node:fs';
import path from 'node:path';
import { fillCompileCache } from './compile-cache.mjs';

process.chdir(path.join(import.meta.dirname, '..'));
const outdir = process.argv[2] ?? 'dist';

// Bundled apart, so that a run loads only those it needs.
const parsers = ['unbash', '@babel/parser', '@lezer/python', 'yaml'];
const bundleName = (name) => name.replace(/^@/, '').replaceAll('/', '-');
const common = { bundle: true, minify: true, logLevel: 'warning', mainFields: ['module', 'main'], legalComments: 'none' };
const forNode = { ...common, platform: 'node', target: 'node20', format: 'cjs' };
const parsersApart = {
  name: 'parsers-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^.]/ }, ({ path: name }) =>
      parsers.includes(name) ? { path: `./parsers/${bundleName(name)}.js`, external: true } : undefined,
    ),
};

fs.rmSync(outdir, { recursive: true, force: true });
await Promise.all([
  build({
    ...forNode,
    entryPoints: [
      'src/extension.ts',
      'src/worker.ts',
      'src/cli.ts',
      'src/uninstall.ts',
      { in: 'src/cli/run.ts', out: 'commands' },
    ],
    outdir,
    external: ['vscode'],
    plugins: [parsersApart],
    // import() becomes require(), which spares the start of Node's ES module loader.
    supported: { 'dynamic-import': false },
  }),
  build({ ...forNode, entryPoints: parsers.map((name) => ({ in: name, out: bundleName(name) })), outdir: `${outdir}/parsers` }),
  build({ ...common, entryPoints: { view: 'src/view/main.ts' }, outdir, target: 'chrome120' }),
]);
fillCompileCache(outdir);
