// Compiling takes most of a short run, and Node 20 has no compile cache of its own. The build leaves V8's bytecode
// beside each bundle. Another version of V8 rejects it and compiles the source.
import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';

type Bundle = (module: { exports: unknown }, exports: unknown, require: (name: string) => unknown) => void;

const loaded = new Map<string, { exports: unknown }>();

export function loadCompiled(folder: string, name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  const filename = path.join(folder, name);
  if (!loaded.has(filename)) {
    const cachedData = fs.existsSync(`${filename}.cache`) ? fs.readFileSync(`${filename}.cache`) : undefined;
    const script = new Script(`(function (module, exports, require) {${fs.readFileSync(filename, 'utf8')}\n})`, {
      filename,
      cachedData,
    });
    const module = { exports: {} };
    loaded.set(filename, module);
    (script.runInThisContext() as Bundle)(module, module.exports, (inner) => loadCompiled(folder, inner));
  }
  return loaded.get(filename)!.exports;
}
