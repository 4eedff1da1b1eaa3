import { asJson } from './plain-text';
import { followConversations } from '../suggestions/conversations';
import { details, detailText, headline, nextStep, notes, pendingNote, sentence } from '../suggestions/status';
import { verdictOf } from '../suggestions/verdict';
import type { Call } from './run';

export async function status(call: Call): Promise<string> {
  const [snapshot, version, now] = [call.snapshot(), await call.version(), Date.now()];
  const verdict = verdictOf(snapshot, now, version?.number);
  const { pending } = followConversations(snapshot, {}, now);
  const remarks = [pendingNote(pending), ...notes(verdict, snapshot), nextStep(verdict)].filter((remark) => remark !== undefined);
  const { kind, file, reading } = verdict.decidedBy;
  if (call.options.json) {
    return asJson({
      state: verdict.state,
      streak: verdict.streak ?? (snapshot.stateFile.saved ? 0 : null),
      decidedBy: { kind, file: file ?? null, line: reading?.at?.line ?? null, name: reading?.name ?? null },
      graceEndsAt: verdict.graceEndsAt ? new Date(verdict.graceEndsAt).toISOString() : null,
      restartPending: pending.length > 0,
      version: version?.number ?? null,
      configDir: snapshot.locations.configDir,
      message: sentence(verdict, snapshot),
      notes: remarks,
    });
  }
  const rows = details(verdict, snapshot, version).map(
    (row) => `  ${detailText(row)}${row.at ? ` (${row.at.file}:${row.at.line})` : ''}`,
  );
  return [headline(verdict), sentence(verdict, snapshot), ...remarks, '', ...rows].join('\n');
}
