// A made-up afternoon of work, for the demo, the screenshots and the view's tests.
import { LOOPING_HOOK, MadeUpConversation } from './activity-traces.mjs';

const dropped = { isShown: false };
const accepted = { source: 'suggestion_accepted' };

const TURNS = [
  ['Add rate limiting to the public API', { usage: { cache_creation_input_tokens: 18_400 } }],
  ['use a token bucket for each API key', { suggestion: 'add tests for the limiter' }],
  ['add tests for the limiter', { ...accepted, suggestion: 'run the tests' }],
  ['run the tests', { ...accepted, suggestion: 'fix the failing refill test' }],
  ['why does the refill drift after a minute?', { suggestion: 'use a monotonic clock' }],
  ['plan how to share buckets between servers', { mode: 'plan' }],
  ['go with the Redis script', { suggestion: 'run the integration tests' }],
  ['run the integration tests', { ...accepted, suggestion: 'looks good, commit it', ...dropped }],
  ['send Retry-After with each 429', { suggestion: 'document the new header' }],
  ['round it up to whole seconds', { suggestion: 'run the tests again' }],
  ['let the health check skip the limiter', { suggestion: 'add a test for that' }],
  ['read the load test results in bench/out.csv', { usage: { input_tokens: 13_580, output_tokens: 620 } }],
  ['raise the burst size to 50', { suggestion: 'rerun the load test' }],
  ['make the limits configurable by plan', { suggestion: 'update the example config' }],
  ['log each rejection with the key prefix', { suggestion: 'Done', ...dropped }],
  ['count rejections in the metrics too', { suggestion: 'add a dashboard panel' }],
  ['what happens when Redis is down?', { suggestion: 'fail open and log a warning' }],
  ['fall back to a local bucket', { suggestion: 'test the fallback' }],
  ['try the new report hook on a subagent', { suggestion: 'commit the hook', requests: 9, subagent: 'Explore' }],
  ['list the routes that are still unlimited', { suggestion: 'limit the upload route', requests: 9 }],
  ['summarise the changes for the changelog', { suggestion: 'chore: update the changelog', ...dropped }],
  ['plan the rollout', { mode: 'plan' }],
  ['put it behind a feature flag', { suggestion: 'enable the flag in staging' }],
  ['update the API reference', { suggestion: 'open a pull request' }],
];

/**
 * Lays out a transcript, a recording and a debug log under the sandbox's home, for its project folder, and marks the
 * conversation as running. Settings are left alone: `hook` is the command that the log blames for the two loops.
 */
export function writeSampleActivity(sandbox, { hook = LOOPING_HOOK } = {}) {
  const conversation = new MadeUpConversation(sandbox, { minutesAgo: 85, recorded: true, logged: true });
  for (const [index, [prompt, { usage, ...options }]] of TURNS.entries()) {
    conversation.wait(110_000 + ((index * 37_000) % 120_000));
    conversation.turn(prompt, { hook, usage: { cache_read_input_tokens: 24_300 + index * 3170, ...usage }, ...options });
  }
  conversation.markRunning();
  return conversation;
}
