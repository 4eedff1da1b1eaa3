// Runs the command line on a hook in each language, so that the compile cache holds the functions that a check calls.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { makeSandbox } from '../test/support/sandbox.mjs';

const FILES = {
  'home/.claude.json': {},
  'project/.claude/settings.json': {
    hooks: {
      SubagentStop: [
        {
          hooks: ['bash "$CLAUDE_PROJECT_DIR"/a.sh', 'python3 a.py', 'node a.js'].map((command) => ({
            type: 'command',
            command,
          })),
        },
      ],
    },
  },
  'project/a.sh': `set -e
input=$(cat)
refuse() { local why="$1"; jq -n --arg why "$why" '{decision: "block", reason: $why}'; exit 0; }
for name in a b; do [[ -f "\${name}.md" ]] || refuse "$name"; done
if [ "$(echo "$input" | jq -r '.agent_type // empty')" = x ]; then echo no >&2; exit 2; fi`,
  'project/a.py': `import json, os, sys
def main():
    try:
        event = json.load(sys.stdin)
    except ValueError:
        return 0
    for name in ["a", "b"]:
        if not os.path.exists(f"{event.get('cwd')}/{name}"):
            print(json.dumps({"decision": "block", "reason": name}))
if __name__ == "__main__":
    sys.exit(main())`,
  'project/a.js': `const fs = require('fs');
async function main() {
  const { cwd } = JSON.parse(fs.readFileSync(0, 'utf8'));
  const missing = ['a', 'b'].filter((name) => !fs.existsSync(\`\${cwd}/\${name}\`));
  if (missing.length > 0) console.log(JSON.stringify({ decision: 'block', reason: missing.join() }));
}
main().catch(() => process.exit(0));`,
};

export function fillCompileCache(outdir) {
  const sandbox = makeSandbox({ files: FILES });
  const args = [
    '--require',
    path.join(import.meta.dirname, 'keep-bytecode.cjs'),
    path.resolve(outdir, 'cli.js'),
    'check',
    '--fail-on',
    'error',
    '--claude-version',
    '2.1.358',
  ];
  execFileSync(process.execPath, args, { cwd: sandbox.project, env: sandbox.env });
  sandbox.remove();
}
