import * as vscode from 'vscode';
import type { Fix } from '../hooks/fixes/fixes';
import type { Background } from './background';
import type { Diagnostics, Underline } from './diagnostics';
import { documentFinder, rangeOf, unsavedAmong } from './documents';

function actionFor(fix: Fix, { diagnostic, finding, check }: Underline): vscode.CodeAction {
  const action = new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix);
  const run = (id: string, ...args: unknown[]): vscode.Command => ({ title: fix.title, command: `suggestionLens.${id}`, arguments: args });
  action.diagnostics = [diagnostic];
  if (fix.accept) action.command = run('acceptHook', fix.accept, finding.at.file);
  if (fix.setting) action.command = run('disablePlugin', fix.setting, check.project.standing?.surroundings.folder);
  if (fix.edits) {
    const documentOf = documentFinder();
    action.edit = new vscode.WorkspaceEdit();
    const toSave = fix.edits.flatMap(({ at, text }) => {
      const document = documentOf(at.file);
      const uri = document?.uri ?? vscode.Uri.file(at.file);
      action.edit!.replace(uri, rangeOf(at), text);
      // Claude Code sees a fix only once it is saved, but the user's own unsaved changes are theirs to save.
      return document?.isDirty ? [] : uri.fsPath;
    });
    action.command = run('saveFixed', toSave);
  }
  return action;
}

export function registerQuickFixes(diagnostics: Diagnostics, background: Background): vscode.Disposable {
  async function actionsFor(underline: Underline): Promise<vscode.CodeAction[]> {
    const { finding, check: { shown } } = underline;
    if (!shown) return [];
    const fixes = await background.call('fixes', { request: { ...shown.request, unsaved: unsavedAmong(shown.result.stamps) }, finding });
    const actions = fixes.map((fix) => actionFor(fix, underline));
    if (fixes[0]?.edits) actions[0]!.isPreferred = true;
    if (finding.rule === 'not-checked' && shown.result.hooks.some(({ id, run }) => id === finding.hookId && run)) {
      const test = new vscode.CodeAction('Test this hook…', vscode.CodeActionKind.QuickFix);
      actions.unshift(Object.assign(test, { command: { title: test.title, command: 'suggestionLens.testHook', arguments: [finding.hookId] } }));
    }
    return actions;
  }

  return vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, {
    async provideCodeActions(document, range) {
      const here = diagnostics.underlines.filter(({ uri, diagnostic }) => uri.fsPath === document.fileName && diagnostic.range.intersection(range));
      return (await Promise.all(here.map(actionsFor))).flat();
    },
  }, { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] });
}
