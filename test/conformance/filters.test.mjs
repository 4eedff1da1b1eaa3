import assert from 'node:assert/strict';
import { applyFilters } from '../../src/suggestions/filters.ts';
import { basicReplies, furtherReplies } from '../support/activity-replies.mjs';
import { showEach, versions } from '../support/claude.mjs';
import { makeSandbox } from '../support/sandbox.mjs';

// A long conversation makes each turn slower.
const TURNS_PER_CONVERSATION = 60;
// ALL_REPLIES=1 tries every measured text, which takes a minute or two for each release.
const isTried = (row, index) => process.env.ALL_REPLIES || index % 10 === 0 || (index % 3 === 0 && '2.1.291' in row);
const texts = [...basicReplies, ...furtherReplies.filter(isTried)].map(({ text }) => text);

for (const version of versions) {
  describe(`filters on Claude Code ${version}`, function () {
    this.timeout(900_000);

    it(`predicts what is shown for ${texts.length} replies`, async () => {
      const wrong = [];
      for (let start = 0; start < texts.length; start += TURNS_PER_CONVERSATION) {
        const batch = texts.slice(start, start + TURNS_PER_CONVERSATION);
        const shown = await showEach(version, makeSandbox(), batch);
        const rows = batch.map((text, index) => ({ text, shown: shown[index], predicted: applyFilters(text, version).shown }));
        wrong.push(...rows.filter((row) => row.shown !== row.predicted));
      }
      assert.deepEqual(wrong, []);
    });
  });
}
