// Everything beyond the status bar, and the commands that lead to it.
import * as vscode from 'vscode';
import { LiveActivity } from './activity';
import type { Background } from './background';
import { showActions } from './commands/actions';
import { acceptHook, copyReport, disablePlugin, saveFixed, showCheck } from './commands/hooks';
import { askAndStartRecording, stopRecordingAndOfferDeletion } from './commands/recording';
import { removeAdditions, setEnvironmentOverride, stopNow, toggleSuggestions } from './commands/switches';
import { chooseAndTestHook, requireTrust } from './commands/test-hook';
import { Diagnostics } from './diagnostics';
import { openAt } from './documents';
import { HookChecks } from './hook-checks';
import { attempt } from './messages';
import type { Projects } from './projects';
import { registerQuickFixes } from './quick-fixes';

export function registerFeatures(context: vscode.ExtensionContext, projects: Projects, background: Background): void {
  const checks = new HookChecks(projects, background);
  const diagnostics = new Diagnostics(checks, context.extensionUri);
  const activity = new LiveActivity(projects, background, context.extensionUri);
  const { version } = context.extension.packageJSON as { version: string };

  const commands: Record<string, (...args: never[]) => unknown> = {
    showActions: async () => showActions(projects.active, await projects.current()),
    toggle: async () => toggleSuggestions(await projects.current()),
    stopNow: async () => stopNow(await projects.current()),
    setEnvironmentOverride: async (word) => setEnvironmentOverride(await projects.current(), word),
    removeAdditions: async () => removeAdditions(await projects.current()),
    checkHooks: async () => showCheck(await checks.checkNow()),
    async testHook(id) {
      requireTrust();
      await chooseAndTestHook(await projects.current(), await checks.checkNow(), id);
    },
    showActivity: () => activity.show(),
    openDebugLog: (uri) => activity.openDebugLog(uri),
    startRecording: async () => askAndStartRecording(await projects.current(), () => checks.checkNow()),
    stopRecording: async () => stopRecordingAndOfferDeletion(await projects.current()),
    async copyReport() {
      const result = await checks.checkNow();
      await copyReport(await projects.current(), result, version);
    },
    disablePlugin: async (setting, folder) => disablePlugin(await projects.current(), setting, folder),
    acceptHook,
    saveFixed,
    open: openAt,
  };
  context.subscriptions.push(
    checks,
    diagnostics,
    activity,
    registerQuickFixes(diagnostics, background),
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(`suggestionLens.${id}`, (...args: never[]) => attempt(() => run(...args))),
    ),
  );
}
