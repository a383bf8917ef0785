import { expect, test } from 'vitest';
import { estimateTokens } from '../../../src/lib/features/results/paging';
import { createReplica } from '../../support/replica';

const ids = ({ results }) => results.map(({ memory }) => memory.id);
const FILLER = 'The morning went on tidying the fixtures, which nobody had touched for months. ';
const ANSWER = 'Refunds over 500 euros need a second approval.';

test('previews, digests and contexts show the statement that matched', async () => {
  const r = createReplica();
  await r.add(FILLER.repeat(8) + ANSWER);
  const query = 'refund approval';
  const shown = [
    (await r.call('hybrid_search', { query })).results[0].memory.content_preview,
    (await r.call('semantic_search', { query, preview_chars: 60 })).results[0].memory
      .content_preview,
    (await r.call('digest', { topic: query })).memories[0].content_preview,
    (await r.call('context', { query })).hits[0].preview,
  ];
  for (const text of shown) expect(text).toMatch(new RegExp(`^… .*${ANSWER}$`));
});

test('ten hits cost under 1,200 tokens, the best one whole, unless a length is given', async () => {
  const r = createReplica();
  for (let n = 10; n < 22; n++) await r.absorb(`${FILLER.repeat(3)}Invoice run ${n} was late.`);
  const found = await r.call('hybrid_search', { query: 'invoice run 15' });
  expect([found.count, estimateTokens(found) < 1_200]).toEqual([10, true]);
  expect(found.results[0].memory.content_preview).toBe(
    `${FILLER.repeat(3)}Invoice run 15 was late.`,
  );
  for (const { memory } of found.results) expect(memory.content_preview).toContain('Invoice run');

  const asked = await r.call('hybrid_search', { query: 'invoice run 15', preview_chars: 300 });
  for (const { memory } of asked.results) expect(memory.content_preview).toMatch(/^The morning/);
});

test('a suspect puts the newer first only among the hits of a page', async () => {
  const r = createReplica();
  await r.add('The export job runs on the small runner.');
  r.models.rule('small', 'large', 'update', 0.5);
  await r.absorb('Big jobs such as export got a large machine.');
  const query = 'export job small runner';
  expect(ids(await r.call('hybrid_search', { query }))).toEqual([2, 1]);
  expect(ids(await r.call('hybrid_search', { query, limit: 1 }))).toEqual([1]);
  expect(ids(await r.call('hybrid_search', { query, limit: 1, offset: 1 }))).toEqual([2]);
});

test('a chain of rivals never pushes the exact hit off the page', async () => {
  const r = createReplica();
  r.models.rule('', '', 'contradiction');
  for (let n = 301; n <= 324; n++) await r.absorb(`Build ${n} failed on the arm runner`);
  expect((await r.call('stats')).open_reviews).toBe(0);
  expect(ids(await r.call('hybrid_search', { query: 'Build 301' }))[0]).toBe(1);
});

test('a hit that was found for outdated words brings what replaced them', async () => {
  const r = createReplica();
  await r.add('Thumbnails are rendered by ImageMagick. Originals go to the cold bucket.');
  await r.absorb('We are on libvips.', { supersedes: [{ id: 1, text: 'ImageMagick' }] });
  const first = async (query: string) => ids(await r.call('hybrid_search', { query }))[0];
  expect([await first('what renders thumbnails'), await first('cold bucket')]).toEqual([2, 1]);

  await r.call('review', {
    memory_id: 2,
    match_id: await r.add('It is libvips.'),
    verdict: 'duplicate',
  });
  expect(await first('what renders thumbnails')).toBe(3);
});

test.each([1, 2, 3])('pages of %i hits give each once, from any offset', async (limit) => {
  const r = createReplica();
  await r.add('Thumbnails are rendered by ImageMagick. Originals go to the cold bucket.');
  await r.add('Thumbnails are rendered small.');
  await r.absorb('Thumbnails are on libvips.', { supersedes: [{ id: 1, text: 'ImageMagick' }] });
  r.models.rule('small', 'large', 'update', 0.5);
  await r.absorb('Thumbnails got large.');
  const from = (offset: number) => r.found('thumbnails rendered by ImageMagick', { limit, offset });
  const all: number[] = [];
  for (let offset = 0; offset < 4; offset += limit) all.push(...(await from(offset)));
  expect(all.toSorted()).toEqual([1, 2, 3, 4]);
  expect(await from(1)).toEqual(all.slice(1, 1 + limit));
});
