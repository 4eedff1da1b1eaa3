import type * as vscode from 'vscode';
import { Background } from './editor/background';
import { Projects } from './editor/projects';
import { StatusBar } from './editor/status-bar';

const HEAD_START_MS = 30;

export async function activate(context: vscode.ExtensionContext): Promise<object> {
  const background = new Background(context.asAbsolutePath('dist/worker.js'));
  const projects = new Projects(background, context.workspaceState);
  const statusBar = new StatusBar(projects);
  context.subscriptions.push(background, projects, statusBar);

  // The verdict is on its way to the screen before the rest is loaded.
  await new Promise((resume) => setTimeout(resume, HEAD_START_MS));
  const { registerFeatures } = await import('./editor/features');
  registerFeatures(context, projects, background);
  // VS Code has no way to read a status bar item, which the tests in the extension host need.
  return { statusItem: statusBar.item };
}
