import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cloud } from '../../bench/cloud';
import { Home } from '../../bench/home';
import { Cipher } from '../../src/lib/protocol/sync/cipher';
import { openShelf } from '../../src/lib/protocol/sync/enrol';
import { parseCode } from '../../src/lib/protocol/sync/join-code';
import { Vault } from '../../src/lib/protocol/sync/vault';
import { FILE_LIST_PATH } from '../../src/lib/shared/file-list';
import { button, expectAccessible, openView, rows, write } from '../support/app';
import { expect, test as base } from '../support/fixtures';
import { dumpOf, startGateway } from '../support/gateway';
import { newBucket, NO_S3, S3_SERVER } from '../support/s3';

const test = base.extend<{ second: Home; cloud: Cloud }>({
  second: async ({}, use) => {
    const home = await Home.create();
    await use(home);
    await home.remove();
  },
  cloud: async ({}, use) => {
    const cloud = await Cloud.start({ app: 'dist/app' });
    await use(cloud);
    await cloud.stop();
  },
});

async function run(home: Home, args: string[], env = {}) {
  const { code, stdout, stderr } = await home.run(args, env);
  expect(code, stdout + stderr).toBe(0);
  return stdout.trim();
}
const call = async (home: Home, tool: string, args = {}) =>
  JSON.parse(await run(home, ['call', tool, JSON.stringify(args)]));
const listed = async (home: Home) =>
  (await call(home, 'list', { content_mode: 'full' })).memories
    .map(({ content, tags }) => [content, ...tags].join(' +'))
    .sort();

/** What a holder of the secret can read in the cloud's log. */
async function readable(code: string) {
  const { target, secret } = parseCode(code);
  const vault = new Vault(openShelf(target, { fetch }), await Cipher.from(secret));
  let text = '';
  for (const [replica, last] of Object.entries(await vault.vector()))
    for await (const batches of vault.read(replica, 1, last)) text += JSON.stringify(batches);
  return text;
}

function expectNoPlaintext(stored: Buffer[], secret: string) {
  expect(stored.length).toBeGreaterThan(4);
  for (const word of ['Sessions', 'Redis', 'Valkey', 'memory_create', 'payload', secret])
    expect(Buffer.concat(stored).includes(word), word).toBe(false);
}

test('two machines with headless browsers edit offline and converge through a bucket', async ({
  home,
  second,
}) => {
  test.skip(!S3_SERVER, NO_S3);
  const bucket = await newBucket();
  const gateway = await startGateway(S3_SERVER!);
  try {
    const url = bucket.target.url.replace(S3_SERVER!, gateway.url);
    expect((await home.run(['sync'])).stderr).toContain('Sync is off');
    await call(home, 'create', { content: 'Sessions live in Redis' });
    await call(second, 'create', { content: 'Mira drinks green tea' });
    expect(await run(home, ['sync', 'setup', '--s3', url], bucket.env)).toContain(
      'Recovery secret',
    );
    const refused = await second.run(['sync', 'setup', '--s3', url], bucket.env);
    expect(refused.stderr).toContain('another recovery secret');
    const code = await run(home, ['sync', 'invite']);
    await run(second, ['sync', 'join', code]);
    // Each machine keeps the numbers that it has given out.
    expect((await call(second, 'get', { memory_id: 2 })).memory.content).toContain('Redis');

    gateway.fault = () => 'cut';
    await call(home, 'update', { memory_id: 1, content: 'Sessions live in Valkey' });
    await call(second, 'update', { memory_id: 2, tags: ['storage'] });
    await call(home, 'absorb', { facts: ['Deploys happen on Tuesdays'] });
    await call(second, 'absorb', { facts: ['Deploys happen on Tuesdays'] });
    expect((await home.run(['sync'])).stderr).toContain('cannot be reached');
    expect(await run(home, ['status'])).toMatch(/last synced .* to send\. Failing: /);

    gateway.fault = () => undefined;
    for (const machine of [home, second, home]) await run(machine, ['sync']);
    for (const machine of [home, second]) {
      expect(await listed(machine)).toEqual([
        ...['Deploys happen on Tuesdays', 'Deploys happen on Tuesdays'],
        ...['Mira drinks green tea', 'Sessions live in Valkey +storage'],
      ]);
      expect((await call(machine, 'review')).items).toMatchObject([{ suspected: 'duplicate' }]);
    }
    const { secret } = parseCode(code);
    expectNoPlaintext(await bucket.dump(), secret);
    const status = await run(home, ['status', '--json']);
    expect(JSON.parse(status).sync).toMatchObject({ state: 'synced', unsent: 0 });
    for (const hidden of [secret, bucket.target.secretAccessKey])
      expect(status).not.toContain(hidden);

    // From here on nobody asks for a round.
    expect(await readable(code)).toContain('Redis');
    await run(home, ['purge', '1', '--yes']);
    await expect.poll(() => readable(code)).not.toMatch(/Redis|Valkey/);
    await expect.poll(() => listed(second)).toHaveLength(3);
    await run(second, ['sync']);
    expect(await run(second, ['export'])).not.toMatch(/Redis|Valkey/);
  } finally {
    gateway.stop();
  }
});

test(
  'a tab and a phone that the Worker serves edit offline and converge',
  { tag: '@long' },
  async ({ home, cloud, openTab, launch }) => {
    const gateway = await startGateway(cloud.url);
    try {
      const laptop = await openTab();
      await write(laptop, 'Sessions live in Redis');
      await openView(laptop, 'Settings');
      await button(laptop, 'Turn on').click();
      await laptop.getByRole('dialog').getByLabel('Worker address').fill(gateway.url);
      await laptop.getByRole('dialog').getByLabel('Token').fill('not the token of this Worker');
      await button(laptop, 'Connect').click();
      await expect(laptop.getByRole('dialog').getByRole('alert')).toContainText(
        'refused the credentials',
      );
      await laptop.getByRole('dialog').getByLabel('Token').fill(cloud.token);
      await button(laptop, 'Connect').click();
      await expect(laptop.getByRole('img', { name: 'QR code' })).toBeVisible();
      await expectAccessible(laptop);
      const [link, firstSecret] = await laptop.getByRole('dialog').locator('pre').allInnerTexts();
      await button(laptop, 'Done').click();

      const phone = await (await launch('phone')).newPage();
      await phone.goto(link);
      await button(phone, 'Join').click();
      await expect(rows(phone)).toHaveText([/Redis/]);
      expect(phone.url()).not.toContain('#');
      expect(await phone.evaluate(() => crossOriginIsolated)).toBe(true);

      gateway.fault = (_, path) => (path.startsWith('/v1/') ? 'cut' : undefined);
      await write(phone, 'Mira drinks green tea');
      await call(home, 'update', { memory_id: 1, content: 'Sessions live in Valkey' });
      await openView(phone, 'Settings');
      for (const page of [laptop, phone]) {
        const section = page.getByRole('region', { name: 'Sync' });
        await expect(section.getByRole('status')).toHaveText('Offline');
        await expect(section).toContainText('still to send');
      }

      gateway.fault = () => undefined;
      await openView(phone, 'Memories');
      await expect(rows(phone)).toHaveText([/tea/, /Valkey/]);
      await expect
        .poll(() => listed(home))
        .toEqual(['Mira drinks green tea', 'Sessions live in Valkey']);

      // The tab goes on without its hub, and the numbers that it gives meanwhile yield to the hub's.
      await home.stop();
      await openView(laptop, 'Memories');
      await write(laptop, 'Written without the hub');
      await expect(rows(phone).first()).toContainText('without the hub');
      await write(phone, 'Read without the hub');
      await expect(rows(laptop).first()).toContainText('Read without the hub');
      expect((await home.status()).hub).toBeNull();
      await home.link();
      await expect.poll(() => listed(home)).toHaveLength(4);

      await openView(laptop, 'Settings');
      await button(laptop, 'Replace').click();
      await laptop.getByRole('dialog').getByRole('button', { name: 'Replace' }).click();
      await expect(laptop.getByRole('img', { name: 'QR code' })).toBeVisible();
      const [, secret] = await laptop.getByRole('dialog').locator('pre').allInnerTexts();
      expect(secret).not.toBe(firstSecret);

      // With every device lost, the address and the typed secret are enough.
      await openView(phone, 'Settings');
      await button(phone, 'Turn off').click();
      await phone.getByRole('dialog').getByRole('button', { name: 'Turn off' }).click();
      await call(home, 'create', { content: 'Written while the phone was away' });
      await button(phone, 'Join').click();
      await phone.getByLabel('Join code').fill(secret.toLowerCase().replaceAll('-', ' '));
      await button(phone, 'Connect').click();
      await expect(phone.getByRole('dialog')).toBeHidden();
      await phone.goto(gateway.url);
      await expect(rows(phone)).toHaveCount(5);

      const { rows: stored, files } = await dumpOf(cloud);
      expectNoPlaintext([...stored, ...Object.values(files)], secret);
    } finally {
      gateway.stop();
    }
  },
);

test('the Worker serves the file of the app that is over the limit for assets', async ({
  cloud,
}) => {
  const { files } = JSON.parse(readFileSync(`dist/app${FILE_LIST_PATH}`, 'utf8'));
  const large = files.filter(({ path }) => statSync(`dist/app${path}`).size > 25 * 2 ** 20);
  expect(large.length).toBeGreaterThan(0);
  for (const { path, integrity } of [...large, files[0]])
    expect((await fetch(cloud.url + path, { integrity })).status).toBe(200);
  expect((await fetch(`${cloud.url}/missing.js`)).status).toBe(404);
});

test(
  'deploying sets sync up, and a copied home loses neither history',
  { tag: '@long' },
  async ({ home, second, cloud }) => {
    // It stands in for Wrangler, and names the Worker that runs already.
    const bin = join(home.root, 'bin');
    mkdirSync(bin);
    const script = `#!/bin/sh
    echo "$3 $4" >> "${bin}/calls"
    case "$3 $4" in
      'deploy ') test -f src/worker.ts -a -f public/index.html &&
        echo '{"type":"deploy","targets":["${cloud.url}"]}' > "$WRANGLER_OUTPUT_FILE_PATH" ;;
      'secret list') echo '[{"name":"SYNC_TOKEN"}]' ;;
      'secret bulk') grep -q ${cloud.token} "$5" ;;
      'd1 list') echo '[{"name":"memora-sync","uuid":"its-id"}]' ;;
      'd1 migrations') grep -q its-id wrangler.jsonc ;;
    esac`;
    writeFileSync(join(bin, 'npx'), script, { mode: 0o755 });
    const PATH = `${bin}:${process.env.PATH}`;
    expect((await home.run(['sync', 'deploy'], { PATH })).stderr).toContain(
      'another device has its token',
    );
    expect(readFileSync(join(bin, 'calls'), 'utf8')).not.toContain('secret bulk');
    await call(home, 'create', { content: 'Before the copy' });
    await run(home, ['sync', 'deploy'], { PATH, MEMORA_SYNC_TOKEN: cloud.token });

    // A profile belongs to its port, so the copy takes that over, and the two run in turn.
    await home.stop();
    cpSync(home.dir, second.dir, {
      recursive: true,
      filter: (path) => !path.includes('Singleton'),
    });
    second.env.MEMORA_PORT = home.env.MEMORA_PORT;
    const code = await run(home, ['sync', 'invite']);
    await run(second, ['sync', 'off']);
    await call(second, 'create', { content: 'Of the copy' });
    await second.stop();
    await call(home, 'create', { content: 'Of the original' });
    await run(home, ['sync']);
    await home.stop();
    await run(second, ['sync', 'join', code]);
    const all = ['Before the copy', 'Of the copy', 'Of the original'];
    expect(await listed(second)).toEqual(all);
    expect(readFileSync(join(second.dir, 'journal/active.log'), 'utf8')).toContain('"fork":');
    await second.stop();
    await run(home, ['sync']);
    expect(await listed(home)).toEqual(all);
  },
);
