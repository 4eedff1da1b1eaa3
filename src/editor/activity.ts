import path from 'node:path';
import * as vscode from 'vscode';
import { activityRequest } from '../actions/activity-request';
import type { ActivityRequest } from '../activity/request';
import { shorten } from '../claude/locations';
import { isLoggedAs } from '../claude/traces/hook-name';
import { Watcher } from '../claude/watcher';
import { sentence } from '../suggestions/status';
import { ActivityPanel, type PanelRequest } from './activity-panel';
import type { Background } from './background';
import { coalesced } from './coalesced';
import { openAt } from './documents';
import { attempt, tell } from './messages';
import type { Projects } from './projects';

/** Follows the active project's traces: a glance for the status bar, and all of them while the view is visible. */
export class LiveActivity {
  private readonly panel: ActivityPanel;
  private readonly listener: vscode.Disposable;
  private readonly glance = coalesced(() => this.readGlance());
  private readonly page = coalesced(() => this.readPage());
  private readonly glanceWatcher = new Watcher(() => void this.glance());
  private readonly pageWatcher = new Watcher(() => void this.page());
  private visible = false;
  private debugLog?: string;
  private lastKey?: string;
  private tidying?: NodeJS.Timeout;

  constructor(
    private readonly projects: Projects,
    private readonly background: Background,
    extensionUri: vscode.Uri,
  ) {
    this.panel = new ActivityPanel(
      extensionUri,
      (request) => void attempt(() => this.carryOut(request)),
      (visible) => {
        this.visible = visible;
        void this.page();
      },
    );
    this.listener = projects.onChange(() => this.follow());
    this.follow();
  }

  show(debugLog?: string): void {
    this.debugLog = debugLog;
    this.panel.reveal();
    void this.page();
  }

  async openDebugLog(given?: unknown): Promise<void> {
    const { snapshot } = await this.projects.current();
    const defaultUri = vscode.Uri.file(path.join(snapshot.locations.configDir, 'debug'));
    const [uri] =
      given instanceof vscode.Uri
        ? [given]
        : ((await vscode.window.showOpenDialog({ title: 'Open a Claude Code debug log', defaultUri })) ?? []);
    if (uri) this.show(uri.fsPath);
  }

  dispose(): void {
    clearTimeout(this.tidying);
    for (const each of [this.listener, this.panel, this.glanceWatcher, this.pageWatcher]) each.dispose();
  }

  private request(): ActivityRequest | undefined {
    const { standing, hooks } = this.projects.active;
    if (!standing || !hooks) return undefined;
    return activityRequest(
      standing.surroundings.folder,
      standing.snapshot,
      standing.version?.number,
      !(hooks instanceof Error) && hooks.recording,
    );
  }

  private follow(): void {
    const key = JSON.stringify([this.request(), this.projects.active.standing?.verdict.decidedBy]);
    if (key === this.lastKey) return;
    this.lastKey = key;
    void this.glance();
    void this.page();
  }

  private async readGlance(): Promise<void> {
    const [project, request] = [this.projects.active, this.request()];
    if (!request) return;
    // Without a glance the status bar falls back on the saved streak, which is never wrong.
    project.glance = await this.background.call('glance', request).catch(() => undefined);
    this.glanceWatcher.watch(project.glance?.stamps ?? new Map<string, string>());
    clearTimeout(this.tidying);
    if (project.glance?.againIn) this.tidying = setTimeout(() => void this.glance(), project.glance.againIn);
    project.announce();
  }

  private async readPage(): Promise<void> {
    const [{ standing }, request] = [this.projects.active, this.request()];
    if (!this.visible || !standing || !request) return this.pageWatcher.watch(new Map());
    try {
      const activity = await this.background.call('activity', { ...request, debugLog: this.debugLog }, (done) =>
        this.panel.showProgress(done),
      );
      const verdict = {
        state: request.state,
        sentence: shorten(sentence(standing.verdict, standing.snapshot), standing.surroundings.home),
      };
      this.panel.show({ activity, verdict, recording: request.recording });
      this.pageWatcher.watch(activity.stamps);
    } catch (error) {
      this.panel.showError((error as Error).message);
    }
  }

  private async carryOut(request: PanelRequest): Promise<void> {
    if (request.kind === 'showConversations') return this.show();
    if (request.kind !== 'showHook') return vscode.commands.executeCommand(`suggestionLens.${request.kind}`);
    const { command } = request;
    const { hooks: checked } = this.projects.active;
    const hooks = checked instanceof Error ? [] : (checked?.hooks ?? []);
    // Some releases do not log the command of a hook that exits with 2.
    const suspects = hooks.filter(({ loggedAs, continues }) =>
      command === undefined ? continues !== 'never' : loggedAs.some((name) => isLoggedAs(command, name)),
    );
    const [only] = suspects;
    if (only && suspects.length === 1) await openAt(only.at.file, only.at.line, only.at.column);
    if (only) await vscode.commands.executeCommand('workbench.actions.view.problems');
    else tell('info', 'That hook is not among those in effect for this folder now.');
  }
}
