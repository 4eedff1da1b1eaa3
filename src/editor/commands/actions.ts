import * as vscode from 'vscode';
import { headline, nextStep, sentence } from '../../suggestions/status';
import { type Choice, otherChoices, switchChoices } from '../choices';
import { plain } from '../messages';
import type { Project, Standing } from '../project';

export async function showActions(project: Project, standing: Standing): Promise<void> {
  const { verdict, snapshot } = standing;
  const itemOf = (choice: Choice): vscode.QuickPickItem & { choice?: Choice } => ({
    label: `$(${choice.icon}) ${choice.title}`,
    description: choice.detail,
    choice,
  });
  const items = [
    ...switchChoices(standing).map(itemOf),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    ...otherChoices(project).map(itemOf),
  ];
  const { choice } =
    (await vscode.window.showQuickPick<ReturnType<typeof itemOf>>(items, {
      title: headline(verdict, project.glance?.streak),
      placeHolder: plain(nextStep(verdict) ?? sentence(verdict, snapshot)),
    })) ?? {};
  if (choice) await vscode.commands.executeCommand(choice.command, ...(choice.args ?? []));
}
