import { expect, test } from 'vitest';
import { createReplica } from '../../support/replica';
import { archiveOf, bring, PNG } from '../../support/transfer';

async function filled() {
  const r = createReplica();
  await r.add('Sessions are in Redis');
  await r.add('Prices are in euros');
  await r.add('Lunch is at noon', { project: 'global' });
  await r.call('store_document', { document_key: 'a', content: 'Text' });
  return r;
}

const [one, pair, elsewhere] = [{ memory_id: 1 }, { from_id: 1, to_id: 2 }, { project: 'other' }];
const document = { document_key: 'a', content: 'Text' };
const query = 'sessions';

/** A call, the arguments that then do nothing, and the one that the warning names. */
test.each<[string, object, object, string?]>([
  ['absorb', { facts: ['New'], metadata: { source: 'a' } }, { source: 'b' }],
  [
    'create',
    { content: 'New', suggest_similar: false, response_mode: 'minimal' },
    { similarity_threshold: 0.9 },
  ],
  ['update', { ...one, tags: ['a'] }, { replace_metadata: true }],
  ['get', one, { offset: 5 }],
  ['get', { ...one, fields: ['tags'] }, { include_images: true }],
  ['get', { ...one, fields: ['tags'] }, { content_offset: 5 }],
  ['get', { ...one, fields: ['tags'] }, { revision: 1 }],
  ['get', one, { fields: ['score'] }, 'fields.score'],
  ['list', {}, { fields: ['score'] }, 'fields.score'],
  ['list', { content_mode: 'full' }, { preview_chars: 5 }],
  ['list', { trashed: true }, { follow: 'latest' }],
  ['hybrid_search', { query, limit: 2 }, { top_k: 3 }],
  ['semantic_search', { query, fields: ['tags'] }, { preview_chars: 5 }],
  ['link', { ...pair, edge_type: 'supersedes' }, { bidirectional: false }],
  ['review', { ...one, match_id: 2, verdict: 'related' }, { decisions: true }],
  ['review', { ...one, match_id: 2, verdict: 'related' }, { limit: 5 }],
  ['store_document', document, { metadata: { type: 'adr' } }, 'metadata.type'],
  ['store_document', { ...document, skip_unchanged: true }, { tags: ['new'] }],
  ['store_document', { ...document, skip_unchanged: true }, { metadata: { owner: 'jo' } }],
  ['store_document', { ...document, skip_unchanged: true }, { version: 7 }],
  ['get_document', { document_key: 'a', content_mode: 'full' }, { preview_chars: 5 }],
  ['backfill_tags', { dry_run: false }, { offset: 5 }],
  ['get', one, elsewhere],
  ['related', one, elsewhere],
  ['boost', one, elsewhere],
  ['delete', one, elsewhere],
  ['delete_batch', { ids: [3, 1] }, elsewhere],
  ['link', pair, elsewhere],
  ['unlink', pair, elsewhere],
  ['merge', { source_id: 1, target_id: 2 }, elsewhere],
  ['upload_image', { ...one, data: PNG }, elsewhere],
  ['review', { ...one, match_id: 2, verdict: 'related' }, elsewhere],
  ['verify_integrity', {}, elsewhere],
  ['rebuild_crossrefs', {}, elsewhere],
  ['rebuild_embeddings', {}, elsewhere],
])('%s with %j warns of %j', async (tool, args, idle, name = Object.keys(idle)[0]) => {
  expect((await (await filled()).call(tool, args)).warning).toBeUndefined();
  const { warning } = await (await filled()).call(tool, { ...args, ...idle });
  expect(warning).toMatch(`${name} had no effect: `);
});

test.each([
  ['get', { ...one, project: 'demo' }],
  ['get', { memory_id: 3, project: 'other' }],
  ['get', { ...one, project: '*', offset: 0 }],
  ['list', { content_mode: 'full', preview_chars: 120 }],
  ['hybrid_search', { query, limit: 2, top_k: 2 }],
  ['verify_integrity', { project: '*' }],
])('%s with %j got what it asked for, and is not warned', async (tool, args) => {
  expect((await (await filled()).call(tool, args)).warning).toBeUndefined();
});

test('a warning of the call itself stays', async () => {
  const r = await filled();
  r.models.available = false;
  const { warning } = await r.call('hybrid_search', { query, limit: 2, top_k: 3 });
  expect(warning).toMatch(/^Keyword search only.* top_k had no effect: limit takes its place\.$/);
});

test('an import names the options that its file has no use for', async () => {
  const files = { 'export.json': await archiveOf(await filled()) };
  const { notes } = await bring(createReplica(), files, { as: 'facts', project: 'shop' });
  expect(notes.map(({ message }) => message)).toEqual([
    'is no Markdown, so it is not read as facts.',
    'keeps its own projects, so nothing moves to shop.',
  ]);
});

test('the app finds words in the trash', async () => {
  const r = await filled();
  await r.call('delete_batch', { ids: [1, 2] });
  const args = { state: 'trash', query: 'redis' };
  const listed = await r.call('', args, { tool: 'app_list', caller: 'person' });
  expect(listed.cards).toMatchObject([{ id: 1 }]);
});
