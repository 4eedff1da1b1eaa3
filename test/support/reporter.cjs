// Mocha's spec reporter, which also adds its counts to the file that scripts/test.mjs sums.
const fs = require('node:fs');
const { reporters, Runner } = require('mocha');

module.exports = class extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once(Runner.constants.EVENT_RUN_END, () => {
      const failures = this.failures.map((test) => `${test.fullTitle()}\n${test.err?.stack}`);
      fs.appendFileSync(
        process.env.TEST_TALLY,
        `${JSON.stringify({ passed: this.stats.passes, skipped: this.stats.pending, failures })}\n`,
      );
    });
  }
};
