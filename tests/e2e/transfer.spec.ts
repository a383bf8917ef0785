import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Home } from '../../bench/home';
import { expect, test } from '../support/fixtures';
import { PYTHON_SCHEMA, walDatabaseOf } from '../support/python-database';

test('files move in, and an export moves to another home unchanged', async ({ home }) => {
  const save = (path: string, data: string | Uint8Array) => {
    mkdirSync(dirname(join(home.root, path)), { recursive: true });
    writeFileSync(join(home.root, path), data);
    return path;
  };
  const run = async (...args: string[]) => {
    const { code, stdout, stderr } = await home.run(args);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };

  const { db, wal } = walDatabaseOf(
    `${PYTHON_SCHEMA} INSERT INTO memories (id, content) VALUES (42, 'Only in the log')`,
  );
  save('old/memories.db-wal', wal);
  expect(await run('import', save('old/memories.db', db))).toContain('Added 1 memory to global.');

  save('web.shop/CLAUDE.md', '# Shop\r\n\r\n## Billing\r\n\r\n- Invoices are sent as PDF.\r\n');
  save('web.shop/docs/plan.md', '# Plan\n\nShip in May.\n');
  execFileSync('git', ['init', '-q', join(home.root, 'web.shop')]);
  expect(await run('import', 'web.shop', '--dry-run')).toContain(
    'Would add 1 memory and 1 document',
  );
  expect(await run('import', 'web.shop')).toContain('Added 1 memory and 1 document to web-shop.');
  expect(await run('import', 'web.shop')).toContain('Added 0 memories.\nAlready there: 2.');
  const slug = join(home.root, 'web.shop').replace(/[^A-Za-z0-9]/g, '-');
  const index = save(`claude/projects/${slug}/memory/MEMORY.md`, '- The office dog is called Rex.');
  expect(await run('import', dirname(index))).toContain('Added 1 memory to web-shop.');
  expect(await home.run(['import', save('bad.json', '[{"content":7}]')])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('bad.json, memories[0]: content:'),
  });

  await run('export', '--markdown', 'out');
  await run('call', 'delete', '{"memory_id":42}');
  await run('export', '--markdown', 'out');
  expect(
    readFileSync(join(home.root, 'out/web-shop/memories.md'), 'utf8').match(/Billing: Invoices/g),
  ).toHaveLength(1);
  expect(existsSync(join(home.root, 'out/global/memories.md'))).toBe(false);
  const mine = save('mine/web-shop/memories.md', 'My own');
  expect((await home.run(['export', '--markdown', 'mine'])).stderr).toContain(
    'not from an earlier export',
  );
  expect(readFileSync(join(home.root, mine), 'utf8')).toBe('My own');

  await (await home.agent()).settle();
  const archive = await run('export');
  await home.stop();
  const other = await Home.create();
  try {
    expect((await other.run(['import', join(home.root, save('backup.json', archive))])).code).toBe(
      0,
    );
    expect((await other.run(['export'])).stdout).toBe(archive);
  } finally {
    await other.remove();
  }
});
