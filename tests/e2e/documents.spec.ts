import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { PNG } from '../support/images';
import { filesHolding } from '../support/store';

test('documents and images are searched, exported, refilled and purged', async ({ home }) => {
  let agent = await home.agent();
  const rows = Array.from({ length: 50 }, (_, index) => `| job${index} | team ${index} |\r\n`);
  const content =
    `\ufeff# Runbook &amp; notes\r\n\r\n| Job | Owner |\r\n|-|-|\r\n${rows.join('')}\r\n` +
    '## Risks\r\n\r\n- The zanzibar certificate expires in March  \r\n\r\n## Links\r\n\r\n- [R&amp;D](https://example.org)\r\n';
  const stored = await agent.call('memory_store_document', {
    content,
    document_key: 'ops/runbook',
  });
  const [risk] = stored.node_map.risk!;
  const { results } = await agent.call('memory_hybrid_search', {
    query: 'when does the certificate run out?',
  });
  expect(results[0].memory).toMatchObject({ id: risk, metadata: { section_heading: 'Risks' } });

  const { memory } = await agent.call('memory_create', { content: 'The login page is blue' });
  writeFileSync(join(home.root, 'shot.png'), PNG, 'base64');
  const { image } = await agent.call('memory_upload_image', {
    file_path: 'shot.png',
    memory_id: memory.id,
  });
  const graph = JSON.parse((await home.run(['call', 'export_graph'])).stdout);
  expect(readFileSync(graph.path, 'utf8')).toContain('The login page is blue');

  await home.stop();
  rmSync(join(home.dir, 'browser'), { recursive: true, maxRetries: 5 });
  agent = await home.agent();
  const read = await agent.call('memory_get_document', { document_key: 'ops/runbook' });
  expect([read.root.content, read.fragment_count]).toEqual([content, 52]);
  const saved = await agent.call('memory_get_attachment', {
    src: image.src,
    output_path: 'back.png',
  });
  expect(readFileSync(saved.path!, 'base64')).toBe(PNG);

  expect(filesHolding(home.dir, 'zanzibar')).not.toEqual([]);
  expect((await home.run(['purge', String(risk), '--yes'])).stdout).toContain(
    'document "ops/runbook"',
  );
  await home.stop();
  expect(filesHolding(home.dir, 'zanzibar')).toEqual([]);
});
