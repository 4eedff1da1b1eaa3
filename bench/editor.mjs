// Runs in-host.cjs in a real extension host. What needs the screen is timed from outside.
import fs from 'node:fs';
import path from 'node:path';
import { codeServer } from '../scripts/programs.mjs';
import { writeSampleActivity } from '../test/support/activity-sample.mjs';
import { openEditor } from '../test/support/editor.mjs';
import { plugins, STATE, state } from '../test/support/fixtures.mjs';
import { runInCodeServer } from '../test/support/host.mjs';
import { makeSandbox } from '../test/support/sandbox.mjs';
import inputs from './inputs.cjs';

async function inHost() {
  const scratch = makeSandbox();
  fs.writeFileSync(
    scratch.at('plugins.json'),
    JSON.stringify({ 50: plugins(inputs.pluginFiles(50)), 500: plugins(inputs.pluginFiles(500)) }),
  );
  await runInCodeServer(codeServer(), scratch.at('rows.json'), path.join(import.meta.dirname, 'in-host.cjs'));
  const { rows, error } = JSON.parse(scratch.read('rows.json'));
  if (error) throw new Error(error);
  return rows;
}

async function appendedTurn(megabytes) {
  const sandbox = makeSandbox({ files: { [STATE]: state() } });
  const conversation = writeSampleActivity(sandbox);
  while (fs.statSync(conversation.transcript).size < megabytes * 2 ** 20) conversation.useTool('a line of output\n'.repeat(4000));
  conversation.finish();
  const editor = await openEditor(sandbox);
  await editor.run('Suggestion Lens: Show Activity');
  const shows = (text) =>
    editor
      .webview()
      .locator('body')
      .evaluate(
        (body, wanted) =>
          new Promise((resolve) => {
            const look = () => body.textContent.includes(wanted) && resolve(Date.now());
            new MutationObserver(look).observe(body, { childList: true, subtree: true });
            look();
          }),
        text,
      );
  await editor.webview().getByText('update the API reference').first().waitFor();
  const times = [];
  for (let turn = 0; turn < 7; turn++) {
    const shown = shows(`appended turn ${turn}`);
    await editor.page.waitForTimeout(500);
    const start = Date.now();
    conversation.turn(`appended turn ${turn}`, { suggestion: 'run the tests' });
    times.push((await shown) - start);
  }
  await editor.close();
  sandbox.remove();
  return `${inputs.median(times)} ms`;
}

export async function run() {
  return [
    ...(await inHost()),
    {
      measure: 'An appended turn in the view, transcript of 20 and 200 MB',
      value: `${await appendedTurn(20)}; ${await appendedTurn(200)}`,
      goal: 'under 500 ms',
    },
  ];
}
