#!/usr/bin/env node
import { run } from './cli/run';

// A reader such as `head` may leave early.
process.stdout.on('error', () => undefined);

void run(process.argv.slice(2)).then(({ output, exitCode }) => {
  (exitCode === 2 ? process.stderr : process.stdout).write(`${output}\n`);
  process.exitCode = exitCode;
});
