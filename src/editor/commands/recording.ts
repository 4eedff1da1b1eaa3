import * as vscode from 'vscode';
import { startRecording, stopRecording } from '../../actions/recording';
import { deleteRecording, recordingFolder } from '../../activity/recording';
import { statOf } from '../../claude/disk';
import type { CheckResult } from '../../hooks/check';
import { plain, tell } from '../messages';
import type { Standing } from '../project';
import { contextOf } from './switches';

export async function askAndStartRecording(standing: Standing, check: () => Promise<CheckResult>): Promise<void> {
  const { configDir, user } = standing.snapshot.locations;
  const {
    recording,
    conditions: { suggestionType },
  } = await check();
  if (recording) return tell('info', `Suggestions are being recorded already, in ${recordingFolder(configDir)}.`);
  const detail =
    `One async hook is added to ${user}. It adds no request.\n\n` +
    `It saves each background reply, with its conversation's id and folder, where only you can read it: ${recordingFolder(configDir)}. ` +
    'Replies to /btw and /compact arrive too, and are purged while the editor is open. Nothing leaves this machine.\n\n' +
    'Stop Recording removes the hook. Uninstalling the extension removes the hook and the data, once VS Code has restarted.';
  if (
    (await vscode.window.showInformationMessage(
      'Record prompt suggestions?',
      { modal: true, detail: plain(detail) },
      'Start Recording',
    )) === undefined
  )
    return;
  await startRecording(contextOf(standing), suggestionType);
  if ((await check()).recording) tell('info', `Recording. The hook is in ${user}.`);
  else
    tell(
      'warning',
      `The hook is in ${user}, but nothing is recorded here while disableAllHooks or your organisation's policy stops it.`,
    );
}

export async function stopRecordingAndOfferDeletion(standing: Standing): Promise<void> {
  const { configDir, user } = standing.snapshot.locations;
  const stopped = await stopRecording(contextOf(standing));
  const hasData = statOf(recordingFolder(configDir)) !== undefined;
  const message = stopped ? `The recording hook is removed from ${user}.` : `There is no recording hook in ${user}.`;
  tell('info', message + (hasData ? ` What was recorded is still in ${recordingFolder(configDir)}.` : ''), {
    'Delete the data': hasData && (() => deleteRecording(configDir)),
  });
}
