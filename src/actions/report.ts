import path from 'node:path';
import type { Version } from '../claude/installed-version';
import { shorten, type Surroundings } from '../claude/locations';
import type { Snapshot } from '../claude/snapshot';
import type { CheckResult } from '../hooks/check';
import { details, detailText, headline, notes, sentence } from '../suggestions/status';
import type { Verdict } from '../suggestions/verdict';

export interface Subject {
  surroundings: Surroundings;
  snapshot: Snapshot;
  verdict: Verdict;
  version?: Version;
}

/** Markdown for a bug report. It is built from messages alone, which quote no command, prompt or variable. */
export function report(
  { surroundings, snapshot, verdict, version }: Subject,
  { scope, cost, findings }: CheckResult,
  about: string,
): string {
  const { home, folder, shell } = surroundings;
  const body = [
    headline(verdict),
    sentence(verdict, snapshot),
    ...notes(verdict, snapshot),
    '',
    ...details(verdict, snapshot, version).map(detailText),
    '',
    scope,
    cost,
    ...findings
      .filter(({ inEffect }) => inEffect)
      .flatMap(({ severity, rule, at, message, trail = [] }) => {
        const guilty = trail.at(-1)?.at;
        return [
          '',
          `${severity} ${rule} at ${at.file}:${at.line}`,
          message,
          ...(guilty ? [`See ${guilty.file}:${guilty.line}`] : []),
        ];
      }),
  ].join('\n');
  const names = [path.basename(home), shell.USER, shell.USERNAME].filter((name): name is string => Boolean(name));
  const anonymous = names.reduce(
    (text, name) => text.replace(new RegExp(`(?<=[\\\\/@_-])${name.replace(/\W/g, '\\$&')}(?![a-z0-9])`, 'gi'), '<user>'),
    shorten(folder === home ? body : shorten(body, folder, '<project>'), home),
  );
  // Indented, so that no name in it is read as Markdown.
  return `### Suggestion Lens report\n\n${about}\n\n${anonymous.replace(/^(?=.)/gm, '    ')}\n`;
}
