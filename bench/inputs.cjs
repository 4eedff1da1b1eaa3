// Generated inputs that grow with one number, and the figure that sums up repeated timings.
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];
const repeat = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('');

/** A hook that checks `steps` things in about ten lines each, and blocks if one is wrong. */
const SCRIPTS = {
  shell: {
    file: 'stop.sh',
    runner: 'bash',
    text: (steps, salt = '') =>
      `#!/bin/bash\nset -u\ninput=$(cat)\nproblems=""\n${repeat(
        steps,
        (n) => `
check_${n}() {
  local file="reports/${salt}part-${n}.md" words
  [ -f "$file" ] || return 0
  words=$(wc -w < "$file")
  if [ "$words" -lt ${n + 5} ]; then
    problems="$problems $file"
  fi
}
check_${n}
`,
      )}[ -z "$problems" ] || jq -n --arg why "$problems" '{decision: "block", reason: $why}'\n`,
  },
  Python: {
    file: 'stop.py',
    runner: 'python3',
    text: (steps, salt = '') =>
      `import json, os, sys\nevent = json.load(sys.stdin)\nproblems = []\n${repeat(
        steps,
        (n) => `
def check_${n}(folder):
    name = os.path.join(folder, "${salt}part-${n}.md")
    try:
        with open(name) as report:
            if len(report.read().split()) < ${n + 5}:
                problems.append(f"{name} is short")
    except OSError:
        pass
check_${n}(event.get("cwd", "."))
`,
      )}if problems:\n    print(json.dumps({"decision": "block", "reason": ", ".join(problems)}))\n`,
  },
  Node: {
    file: 'stop.js',
    runner: 'node',
    text: (steps, salt = '') =>
      `const fs = require('fs');\nconst event = JSON.parse(fs.readFileSync(0, 'utf8'));\nconst problems = [];\n${repeat(
        steps,
        (n) => `
function check${n}(folder) {
  const name = \`\${folder}/${salt}part-${n}.md\`;
  if (!fs.existsSync(name)) return;
  const words = fs.readFileSync(name, 'utf8').split(/\\s+/).filter((word) => word.length > 0);
  if (words.length < ${n + 5}) {
    problems.push(name);
  }
}
check${n}(event.cwd);
`,
      )}if (problems.length > 0) console.log(JSON.stringify({ decision: 'block', reason: problems.join() }));\n`,
  },
};

/** Each plugin has a different script of about 100 lines, in the three languages by turns, and three skills. */
function pluginFiles(count) {
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => {
      const { file, runner, text } = Object.values(SCRIPTS)[n % 3];
      return [
        `plugin-${n}`,
        {
          'hooks/hooks.json': {
            hooks: { SubagentStop: [{ hooks: [{ type: 'command', command: `${runner} "\${CLAUDE_PLUGIN_ROOT}/${file}"` }] }] },
          },
          [file]: text(10, `${n}-`),
          ...Object.fromEntries(
            ['plan', 'review', 'ship'].map((name) => [
              `skills/${name}/SKILL.md`,
              `---\nname: ${name}\n---\n${'Step.\n'.repeat(300)}`,
            ]),
          ),
        },
      ];
    }),
  );
}

const stateOf = (megabytes, streak) =>
  `{"projects":{${repeat(megabytes * 1024, (n) => `"/projects/${n}":{"lastCost":${n},"history":["${'word '.repeat(196)}"]},`)}"":{}},` +
  `"firstStartTime":"2020-01-01","cachedGrowthBookFeatures":{"tengu_chomp_inflection":true},"promptSuggestionUnusedStreak":${streak}}`;

module.exports = { median, pluginFiles, SCRIPTS, stateOf };
