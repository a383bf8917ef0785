/** The Python Memora's prompts and skills must keep working: its names, parameters and defaults. */
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { listedTools } from '../../../bridge/tool-list';
import { OPERATIONS } from '../../../src/lib/api';
import { inputSchemaOf } from '../../../src/lib/api/arguments';
import { createReplica } from '../../support/replica';

vi.mock('../../../bridge/installation', () => ({
  readTools: () => OPERATIONS.map((tool) => ({ ...tool, inputSchema: inputSchemaOf(tool) })),
}));

const FILTERS = 'metadata_filters date_from date_to tags_any tags_all tags_none';
const VIEW = 'content_mode="preview" fields follow';

/** `!` marks a required parameter, and `=` gives a default as JSON. */
const UPSTREAM = {
  create:
    'content! metadata tags suggest_similar=true similarity_threshold=0.2 response_mode="full" project',
  create_issue: 'content! status="open" closed_reason severity="minor" component category project',
  create_todo: 'content! status="open" closed_reason priority="medium" category project',
  create_section: 'content! section subsection project',
  create_batch: 'entries!',
  absorb: 'facts! source="manual" confidence=0.8 context metadata tags dry_run=false project',
  get: 'memory_id! include_images=false fields follow',
  update: 'memory_id! content metadata tags replace_metadata=false',
  delete: 'memory_id! force=false reason',
  delete_batch: 'ids! reason',
  list: `query ${FILTERS} limit=20 offset=0 sort_by_importance=false ${VIEW} preview_chars=120`,
  list_compact: `query ${FILTERS} limit offset=0`,
  semantic_search: `query! limit top_k metadata_filters min_score ${VIEW} preview_chars`,
  hybrid_search: `query! limit top_k semantic_weight min_score=0 ${FILTERS} ${VIEW} preview_chars`,
  context: `query project limit=25 budget_chars=12000 preview_chars=400 include_digest=true follow="active" ${FILTERS}`,
  digest: `topic! k=20 include_lineage=true include_todos=true include_related_hops=1 synthesize=false preview_chars=240 ${FILTERS} seed_ids debug=false`,
  related: 'memory_id!',
  link: 'from_id! to_id! edge_type="references" bidirectional=true',
  unlink: 'from_id! to_id! bidirectional=true',
  boost: 'memory_id! boost_amount=0.5',
  find_duplicates: 'min_similarity=0.85 max_similarity=1 limit=10 use_llm=true',
  merge: 'source_id! target_id! merge_strategy="append"',
  detect_supersessions: 'min_similarity=0.55 limit=20 dry_run=true tags_any min_confidence=0.75',
  store_document: 'content! document_key! version tags metadata project',
  get_document: 'document_key! content_mode="preview" preview_chars=120 node_kinds version',
  delete_document: 'document_key! version',
  tags: '',
  tag_hierarchy: 'include_root=false',
  validate_tags: 'include_memories=true',
  hierarchy: `query ${FILTERS} include_root=false compact=true`,
  clusters: 'min_cluster_size=2 min_score=0.3 algorithm="connected_components"',
  stats: '',
  insights: 'period="7d" include_llm_analysis=true',
  events_poll: 'since_timestamp tags_filter unconsumed_only=true',
  events_clear: 'event_ids!',
  export: '',
  import: 'data! strategy="append"',
  backfill_tags: 'dry_run=true',
  rebuild_embeddings: '',
  rebuild_crossrefs: '',
  verify_integrity: '',
  upload_image: 'file_path! memory_id! image_index caption',
  migrate_images: 'dry_run=false',
  export_graph: 'output_path min_score=0.25',
};

const short = (name: string) => name.replace('memory_', '');

test.each(Object.entries(UPSTREAM))('memory_%s takes the parameters it had', (name, signature) => {
  const tool = listedTools({ MEMORA_TOOLS: 'all' }).find((tool) => short(tool.name) === name)!;
  const { properties = {}, required = [] } = tool.inputSchema;
  const parameters = signature.match(/\S+/g) ?? [];
  for (const parameter of parameters) {
    const [key, fallback] = parameter.replace('!', '').split('=');
    expect(properties).toHaveProperty(
      key,
      expect.objectContaining(fallback ? { default: JSON.parse(fallback) } : {}),
    );
  }
  expect(parameters).toEqual(expect.arrayContaining(required.map((key) => `${key}!`)));
});

test('the compatibility page has a row for each of the 44 tools', () => {
  const page = readFileSync('docs/compatibility.md', 'utf8');
  expect(Object.keys(UPSTREAM)).toHaveLength(44);
  for (const name of Object.keys(UPSTREAM)) expect(page).toContain(`\n| \`${name}\` `);
});

test('an import takes records that carry the fields which results have lost', async () => {
  const r = createReplica();
  const record = { content: 'Prices are in euros', access_count: 3, last_accessed: '2025-06-01' };
  expect(await r.call('import', { data: [record] })).toMatchObject({ imported: 1, errors: [] });
  const { memory } = await r.call('get', { memory_id: 1 });
  expect(memory).toMatchObject({ content: record.content, metadata: null });
  expect(memory).not.toHaveProperty('access_count');
});

test('the core profile is the agent profile and eight more, in 18,000 characters', () => {
  const names = (env) => listedTools(env).map(({ name }) => short(name));
  const more =
    'digest context delete store_document get_document find_duplicates merge check_plan'.split(' ');
  expect(names({}).sort()).toEqual([...names({ MEMORA_TOOL_PROFILE: 'agent' }), ...more].sort());
  expect(names({})).toHaveLength(21);
  expect(JSON.stringify({ tools: listedTools({}) }).length).toBeLessThanOrEqual(18_000);
});

test('a core tool names an unlisted one only with the way to run it', async () => {
  const r = createReplica();
  await r.add('Old');
  await r.absorb('New', { supersedes: [1] });
  await r.call('delete', { memory_id: await r.add('Trashed') });
  const { root_id } = await r.call('store_document', { document_key: 'a', content: 'Text' });
  const errors = await Promise.all(
    [
      r.call('get', { memory_id: 3 }),
      r.call('link', { from_id: 1, to_id: 2, edge_type: 'supersedes' }),
      r.call('delete', { memory_id: root_id }),
    ].map((call) => call.catch(({ message }) => message)),
  );
  const core = listedTools({});
  const unlisted = OPERATIONS.filter(({ name }) => !core.some((tool) => tool.name === name));
  for (const text of [...errors, ...core.map((tool) => JSON.stringify(tool))]) {
    for (const { name } of unlisted.filter(({ name }) => new RegExp(`${name}\\b`).test(text)))
      expect(text).toContain(`memora call ${short(name)}`);
  }
  expect(errors).toEqual(Array(3).fill(expect.stringContaining('memora call')));
});
