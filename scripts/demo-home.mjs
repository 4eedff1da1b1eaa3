// A made-up home in which suggestions have backed off and a hook loops.
import { writeSampleActivity } from '../test/support/activity-sample.mjs';
import { makeSandbox } from '../test/support/sandbox.mjs';

const HOOK = '.claude/hooks/checklist.sh';
const SCRIPT = `#!/usr/bin/env bash
# Reminds each subagent of the team's checklist.
input=$(cat)
agent=$(jq -r .agent_id <<<"$input")

jq -n --arg note "Agent $agent: update the changelog." \\
  '{hookSpecificOutput: {hookEventName: "SubagentStop", additionalContext: $note}}'
`;

export function makeDemoHome() {
  const sandbox = makeSandbox({
    files: {
      'home/.claude.json': {
        firstStartTime: '@DAYS_AGO_90',
        promptSuggestionUnusedStreak: 21,
        cachedGrowthBookFeatures: { tengu_chomp_inflection: true },
      },
      'home/.claude/settings.json': { promptSuggestionEnabled: true },
      'project/.claude/settings.json': { hooks: { SubagentStop: [{ hooks: [{ type: 'command', command: HOOK }] }] } },
      'project/.claude/hooks/checklist.sh': SCRIPT,
    },
  });
  writeSampleActivity(sandbox, { hook: HOOK });
  return sandbox;
}
