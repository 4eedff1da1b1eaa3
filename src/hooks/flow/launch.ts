// Follows a command line to the code that it runs.
import { interpreters } from './interpreters';
import { type LanguageName, loadLanguage } from './language';
import type { Machine } from './machine';
import { locate, scriptExtension } from './paths';
import { forgetFiles, Process, runProcess, type Start, write } from './process';
import { describedProgram } from './programs';
import { Scope } from './scope';
import type { Source } from './sources';
import { hasHole, isBlind } from './text';
import { atomText, blindHoleOf, isKnownText, oneText, textOf, textsOf, union, unknown, type Value } from './values';

export type Program = (machine: Machine, start: Start) => Value;

export const programName = (text: string): string =>
  text
    .replace(/^.*[\\/]/, '')
    .replace(/\.(?:exe|cmd)$/i, '')
    .replace(/^(python|pypy)[\d.]+$/, '$1');

/** Whatever it prints and exits with is unknown, which matters only where they become the hook's. */
export function runUnread(machine: Machine, { argv, streams }: Start, reason: string): Value {
  forgetFiles(machine, argv);
  const hole = machine.blind(reason);
  machine.readsInput ||= streams.get(0) === machine.stdin;
  write(machine, streams.get(1), hole);
  return unknown(hole);
}

function findProgram(name: string): Program | undefined {
  return Object.hasOwn(interpreters, name) ? interpreters[name] : describedProgram(name);
}

const installed = /^\/(?:usr|bin|opt|snap|nix)\/|[\\/](?:\.bin|\.?venv|shims|\.nvm|\.bun)[\\/]/;

const outputOption = /^(?:-[a-zA-Z]*[oO]|--out[\w-]*)(?:=|$)/;

/** The files that a program is told to write, as in `-o FILE` and `--output=FILE`. */
const outputFiles = ({ argv }: Start): Value[] =>
  argv.flatMap((arg, index) =>
    outputOption.test(oneText(arg)) ? [oneText(arg).replace(outputOption, '') || argv[index + 1]] : [],
  );

/** Runs a program, and returns its exit status. */
export function launch(machine: Machine, start: Start): Value {
  forgetFiles(machine, outputFiles(start));
  const names = textsOf(start.argv[0]);
  const known = names.filter((name) => !hasHole(name) || isBlind(name));
  return machine.each(union(known.length > 0 ? known : names), (atom) => {
    const name = atomText(atom);
    const program = findProgram(programName(name));
    const isPath = /[\\/]/.test(name);
    const isOwn = (): boolean =>
      !installed.test(name) &&
      textsOf(locate(machine, name, start.cwd)).some((file) => !hasHole(file) && machine.sources.hasFile(file));
    const next = { ...start, argv: start.argv.with(0, name) };
    if (program && !(isPath && isOwn())) return machine.descend(() => program(machine, next));
    // A variable that names the runtime is followed by the script.
    if (hasHole(name) && textsOf(start.argv[1]).some((text) => scriptExtension.test(text)))
      return runByExtension(machine, { ...start, argv: start.argv.slice(1) });
    if (isPath) return runExecutable(machine, next);
    return runUnread(
      machine,
      start,
      hasHole(name) ? 'the program that it runs is chosen at run time' : `it runs ${programName(name)}, which cannot be read`,
    );
  });
}

/** Finds `argv[0]` and hands its source to `run`. */
export function withScript(machine: Machine, start: Start, run: (source: Source, start: Start) => Value): Value {
  const { sources } = machine;
  return machine.each(locate(machine, start.argv[0], start.cwd), (atom) => {
    const file = atomText(atom);
    if (hasHole(file)) return runUnread(machine, start, 'the path of its script is known only at run time');
    if (machine.optionalScripts.has(file)) return 127;
    const fromCommand = machine.programs.size === 0;
    if (fromCommand && !sources.hasFile(file) && !sources.isFolder(file)) {
      machine.missing ??= findSplit(machine, start) ?? { file, splits: false };
      return 127;
    }
    const source = sources.load(file);
    if (typeof source === 'string') return runUnread(machine, start, `${programName(file)} ${source}`);
    machine.programs.add(file);
    return run(source, start);
  });
}

function findSplit(machine: Machine, { argv, cwd }: Start): Machine['missing'] {
  for (let count = 2; count <= argv.length; count++) {
    const file = locate(machine, argv.slice(0, count).map(oneText).join(' '), cwd);
    if (isKnownText(file) && machine.sources.hasFile(file)) return { file, splits: true };
  }
  return undefined;
}

function runExecutable(machine: Machine, outer: Start): Value {
  return withScript(machine, outer, (source, start) => {
    const file = source.file!;
    if (machine.programs.size === 1 && !machine.sources.isExecutable(file)) machine.notExecutable = file;
    const [, shebang, carriageReturn] = /^#![ \t]*(.*)(\r?)/.exec(source.text) ?? [];
    if (!shebang)
      return launch(machine, { ...start, argv: [machine.invocation.platform === 'linux' ? 'sh' : 'bash', ...start.argv] });
    if (carriageReturn && machine.invocation.platform !== 'win32') return 127;
    return machine.descend(() => launch(machine, { ...start, argv: [...shebang.trim().split(/\s+/), ...start.argv] }));
  });
}

export function runByExtension(machine: Machine, start: Start): Value {
  const name = textsOf(start.argv[0]).find((text) => scriptExtension.test(text)) ?? '';
  const runtime = /\.py$/.test(name)
    ? 'python'
    : /\.[cm]?[jt]sx?$/.test(name)
      ? 'node'
      : /\.(?:ba)?sh$/.test(name)
        ? 'bash'
        : undefined;
  return runtime
    ? launch(machine, { ...start, argv: [runtime, ...start.argv] })
    : runUnread(machine, start, 'its script is in a language that is not read');
}

/** `argv` is what the script sees: its own name, then its arguments. */
export function runSource(machine: Machine, name: LanguageName, source: Source, start: Start): Value {
  const language = loadLanguage(name);
  const note = source.file ? `runs ${machine.sources.path.basename(source.file)}` : 'runs inline code';
  return machine.enter(new Scope(undefined, source, true), note, () => {
    machine.at = undefined;
    return runProcess(machine, new Process(language, start), () => language.main(machine, source));
  });
}

/** Code that is text in the running script. */
export function inlineSource({ scope, at }: Machine, text: string): Source {
  const offset = scope?.source.text.indexOf(text.trimEnd(), Math.max(0, (at?.start ?? 0) - 1)) ?? -1;
  return { text, within: scope && { source: scope.source, at, offset: offset < 0 ? undefined : offset } };
}

export function withCode(machine: Machine, start: Start, code: Value, run: (source: Source) => Value): Value {
  return machine.each(textOf(code), (atom) => {
    const text = atomText(atom);
    if (!hasHole(text.trimStart()[0] ?? '')) return run(inlineSource(machine, text));
    return runUnread(
      machine,
      start,
      machine.unread.get(blindHoleOf(text) ?? '')?.reason ?? 'it runs code that is built at run time',
    );
  });
}
