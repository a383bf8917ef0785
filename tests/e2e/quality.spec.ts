import { evaluateNotes } from '../../bench/eval/notes';
import { evaluatePairs } from '../../bench/eval/pairs';
import { evaluateStory } from '../../bench/eval/story';
import { readHistoryFile, readNotesFile, readPairFile } from '../../bench/eval/training-files';
import { expect, test } from '../support/fixtures';

// These files are held out from training. The bounds lie a little below today's figures.
test('the real absorb path keeps its quality on a small set of the project’s own', async ({
  home,
}) => {
  test.slow();
  const agent = await home.agent();
  await agent.settle();

  const pairs = readPairFile('training/data/pairs/a-2.txt').filter((_, place) => place % 3 === 0);
  const { figures } = await evaluatePairs(agent, pairs);
  const notes = await evaluateNotes(
    agent,
    readNotesFile('training/data/notes/v-caption-service.txt'),
  );

  expect(notes.lost).toBe(0);
  expect(notes.stale).toBeLessThanOrEqual(10);
  expect(notes.silent).toBeLessThanOrEqual(4);
  expect(figures['right %']).toBeGreaterThanOrEqual(76);
  // Two of these 46 pairs, which were written to be hard.
  expect(figures['harmful %']).toBeLessThanOrEqual(4.4);
});

test('it keeps its quality on a history of one-line facts', { tag: '@long' }, async ({ home }) => {
  test.slow();
  const agent = await home.agent();
  await agent.settle();
  const story = await evaluateStory(
    agent,
    readHistoryFile('training/data/histories/a-sales-crm.txt'),
  );

  expect(story.lost).toBeLessThanOrEqual(1);
  expect(story.stale).toBeLessThanOrEqual(10);
  expect(story.silent).toBeLessThanOrEqual(5);
  expect(story.asked).toBeLessThanOrEqual(8);
  expect(story.first).toBeGreaterThanOrEqual(10);
});
