import * as vscode from 'vscode';
import { shorten } from '../claude/locations';
import { panelNote } from '../suggestions/panel';
import { details, nextStep, notes, pendingNote, sentence } from '../suggestions/status';
import { type Choice, otherChoices, switchChoices } from './choices';
import type { Project, Standing } from './project';

export function tooltipOf(project: Project, standing: Standing, hookNote: string | undefined): vscode.MarkdownString {
  const { verdict, snapshot, version, pending, panel, surroundings } = standing;
  // `appendText` is not used: it makes every space unbreakable.
  const text = (words: string): string =>
    shorten(words, surroundings.home)
      .replace(/\s+/g, ' ')
      .replace(/[!-/:-@[-`{-~]/g, '\\$&');
  const enabledCommands = new Set<string>();
  const link = ({ title, command, args = [] }: Pick<Choice, 'title' | 'command' | 'args'>): string => {
    enabledCommands.add(command);
    return `[${text(title)}](command:${command}?${encodeURIComponent(JSON.stringify(args)).replaceAll('(', '%28').replaceAll(')', '%29')})`;
  };

  const remarks = [
    nextStep(verdict),
    pendingNote(pending),
    hookNote,
    project.glance?.lastTurn && `Last turn: ${project.glance.lastTurn}`,
    panel && panelNote(verdict, snapshot, panel, Date.now()),
    ...notes(verdict, snapshot),
  ];
  const rows = details(verdict, snapshot, version).map(
    ({ label, value, source = '', at }) =>
      `${text(label)}: **${text(value)}** ${at ? link({ title: source, command: 'suggestionLens.open', args: [at.file, at.line] }) : text(source)}`,
  );
  const actions = [...switchChoices(standing), ...otherChoices(project).slice(0, 2)];
  const tooltip = new vscode.MarkdownString(
    [
      `**${text(sentence(verdict, snapshot))}**`,
      ...remarks.flatMap((remark) => (remark ? text(remark) : [])),
      '---',
      rows.join('  \n'),
      '---',
      actions.map(link).join(' &nbsp;·&nbsp; '),
    ].join('\n\n'),
  );
  tooltip.isTrusted = { enabledCommands: [...enabledCommands] };
  return tooltip;
}
