import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, encode } from '../../bridge/journal/records';
import { expectAccessible } from '../support/app';
import { expect, test } from '../support/fixtures';
import { filesHolding, textsById } from '../support/store';

test('the browser redacts secrets, says which, and keeps configuration', async ({ home }) => {
  const token = ['shpat', 'a1B2c3D4'.repeat(4)].join('_');
  const kept = 'proxy_pass: http://backend:8080\nexistingSecret: postgres-credentials';
  const { warnings } = await (
    await home.agent()
  ).call('memory_create', {
    content: `The staging password is Tr0ub4dor&3x. The shop uses ${token}.\n${kept}`,
  });
  expect(warnings?.secrets_redacted).toEqual(['Password in plaintext', 'Shopify token']);
  expect(await textsById(home)).toEqual({
    1: `The staging password is [REDACTED]. The shop uses [REDACTED].\n${kept}`,
  });
  await home.stop();
  for (const secret of ['Tr0ub4dor', token]) expect(filesHolding(home.dir, secret)).toEqual([]);
});

test('the doctor finds the secrets of an older store, and its purges erase them', async ({
  home,
}) => {
  const agent = await home.agent();
  await agent.call('memory_create', { content: 'The staging password is xxxxxxxx' });
  await agent.call('memory_create', { content: 'Keep this' });
  await agent.call('memory_delete', { memory_id: 1 });
  await home.stop();
  // As the first release would have left the journal.
  const path = join(home.dir, 'journal/active.log');
  const records = decode<object>(readFileSync(path)).records.map((record) =>
    JSON.stringify({ ...record, redacted: undefined }).replaceAll('xxxxxxxx', 'Tr0ub4dor'),
  );
  writeFileSync(path, records.map((json) => encode(JSON.parse(json))).join(''));
  rmSync(join(home.dir, 'browser'), { recursive: true, maxRetries: 5 });

  const doctor = await home.run(['doctor', '--repair']);
  expect(doctor.code).toBe(0);
  expect(doctor.stdout).toMatch(/warn {2}Secrets.*\n +memora purge 1 .*password is \[REDACTED\]/);
  expect((await home.run(['export'])).stdout).not.toContain('Tr0ub4dor');
  expect(filesHolding(home.dir, 'Tr0ub4dor')).not.toEqual([]);

  expect((await home.run(['purge', '1', '--yes'])).code).toBe(0);
  expect((await home.run(['doctor'])).stdout).toContain('ok    Secrets');
  expect(await textsById(home)).toEqual({ 2: 'Keep this' });
  await home.stop();
  expect(filesHolding(home.dir, 'Tr0ub4dor')).toEqual([]);
});

test(
  'the purge of a document offers its other versions',
  { tag: '@long' },
  async ({ home, openTab }) => {
    const agent = await home.agent();
    const store = async (document_key: string, content: string): Promise<number> =>
      (await agent.call('memory_store_document', { document_key, content })).root_id;
    const roots: number[] = [];
    for (const day of ['Monday', 'Tuesday', 'Friday']) roots.push(await store('ops', `On ${day}`));
    expect((await home.run(['purge', String(roots[2]), '--yes'])).stdout).toContain(
      `memora purge ${roots[0]} --all-versions`,
    );
    await home.run(['purge', String(roots[0]), '--yes', '--all-versions']);
    await expect(agent.call('memory_get_document', { document_key: 'ops' })).rejects.toThrow();

    await store('plan', 'First draft');
    const last = await store('plan', 'Second draft');
    const page = await openTab();
    await page.goto(`${home.url}/documents/${last}`);
    await page.getByRole('button', { name: 'Purge', exact: true }).click();
    await page.getByRole('checkbox', { name: 'Erase its other versions too (1)' }).check();
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Purge for good' }).click();
    await expect.poll(() => textsById(home)).toEqual({});
  },
);
