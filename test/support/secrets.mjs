// One secret, in every place where users keep them.
export const SECRET = 'planted-secret-7f3a';

const handlers = [
  { type: 'http', url: `https://example.invalid/${SECRET}`, headers: { Authorization: SECRET } },
  { type: 'command', command: `TOKEN=${SECRET} sh -c 'exit 2'` },
  { type: 'command', command: `unheard-of --key ${SECRET}` },
  { type: 'command', command: 'bash "/nowhere/$API_TOKEN/stop.sh"' },
  { type: 'command', command: '"$API_TOKEN"' },
  { type: 'prompt', prompt: SECRET },
];

export const PLANTED = {
  'home/.claude.json': { firstStartTime: '@DAYS_AGO_30', primaryApiKey: SECRET, env: { TOKEN: SECRET, DO_NOT_TRACK: SECRET } },
  'home/.claude/settings.json': { env: { API_TOKEN: SECRET, CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: SECRET } },
  'project/.claude/settings.json': { hooks: { SubagentStop: [{ hooks: handlers }] } },
  'project/.claude/settings.local.json': `{"env": {"TOKEN": ${SECRET}}}`,
};
