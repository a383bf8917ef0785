/** Set-up and failures, against the real Worker and the real S3 server behind a faulty gateway. */
import { afterEach, describe, expect, test, vi } from 'vitest';
import { Cloud } from '../../../../bench/cloud';
import { bucketTarget } from '../../../../bridge/sync/targets';
import { replacePack } from '../../../../cloud/src/packs';
import type { SyncChange, SyncStatus, Target } from '../../../../src/lib/shared/sync';
import { Background, backOff } from '../../../../src/lib/runtime/sync/background';
import { Cipher } from '../../../../src/lib/protocol/sync/cipher';
import { enrol, openShelf } from '../../../../src/lib/protocol/sync/enrol';
import { parseCode } from '../../../../src/lib/protocol/sync/join-code';
import { S3Client } from '../../../../src/lib/protocol/sync/s3-client';
import { newSecret, parseSecret } from '../../../../src/lib/protocol/sync/secret';
import { checkTarget, initialStatus, invitationTo } from '../../../../src/lib/protocol/sync/setup';
import type { Setup } from '../../../../src/lib/protocol/sync/setup';
import { dumpOf, startGateway, type Fault } from '../../../support/gateway';
import { PNG } from '../../../support/images';
import { createReplica } from '../../../support/replica';
import { newBucket, S3_SERVER } from '../../../support/s3';
import { contents, createDevice } from '../../../support/sync';

const endings: (() => unknown)[] = [];
afterEach(async () => {
  vi.useRealTimers();
  for (const end of endings.splice(0).reverse()) await end();
});

async function change(wanted: SyncChange, present: Setup | null = null) {
  let kept: Setup | null = null;
  await enrol(wanted, present, { fetch }, (setup) => (kept = setup));
  return kept!;
}

async function startWorker() {
  const cloud = await Cloud.start();
  endings.push(() => cloud.stop());
  return { cloud, target: { kind: 'worker', url: cloud.url, token: cloud.token } as const };
}

function inBackground(setup: Setup) {
  const requests = new AbortController();
  const device = { ...createReplica(), status: initialStatus(setup) };
  const shelf = openShelf(setup.target, { fetch, signal: requests.signal });
  const background = new Background(device.memora, {
    shelf,
    secret: setup.secret,
    hasJournal: false,
    status: device.status,
    onStatus: (status: SyncStatus) => (device.status = status),
  });
  device.store.log.onCommit(() => background.poke());
  endings.push(() => (background.stop(), requests.abort()));
  return Object.assign(device, { background, shelf });
}

const FAULTS: [Fault, string][] = [
  [{ status: 403 }, 'sync_denied'],
  [{ status: 429, headers: { 'retry-after': '1' } }, 'sync_throttled'],
  [{ status: 502, body: '<html>' }, 'sync_unavailable'],
  [{ status: 403, body: '<Error><Code>QuotaExceeded</Code></Error>' }, 'sync_quota'],
  [{ status: 429, body: 'error code: 1027' }, 'sync_quota'],
  [{ status: 307, headers: { location: '/elsewhere' } }, 'sync_wrong_endpoint'],
  ['cut', 'sync_offline'],
  ['lost reply', 'sync_offline'],
];

const TARGETS: Record<string, () => Promise<Target>> = {
  worker: async () => (await startWorker()).target,
  s3: async () => (await newBucket()).target,
};

for (const [name, start] of Object.entries(TARGETS)) {
  describe.skipIf(name === 's3' && !S3_SERVER)(name, () => {
    test('every failure of an upload is named, loses nothing, and passes', async () => {
      const target = await start();
      const { origin } = new URL(target.url);
      const gateway = await startGateway(origin);
      endings.push(gateway.stop);
      const setup = await change({ type: 'setup', target });
      const url = target.url.replace(origin, gateway.url);
      const [a, b] = [inBackground({ ...setup, target: { ...target, url } }), inBackground(setup)];

      for (const [index, [fault, error]] of FAULTS.entries()) {
        await a.background.now();
        gateway.fault = (method) => (method === 'GET' ? undefined : fault);
        await a.add(`Note ${index}`);
        await expect(a.background.now()).rejects.toMatchObject({ code: error });
        expect(a.status).toMatchObject({ state: 'failed', unsent: 1, problem: { error } });
        expect(a.status.problem!.message).toMatch(
          /denied|endpoint/.test(error)
            ? /Give new ones|Check the address/
            : /tries again by itself/,
        );
        gateway.fault = () => undefined;
      }
      // Neither device is asked again.
      await expect.poll(() => b.listed(), { timeout: 60_000 }).toHaveLength(FAULTS.length);
      await expect
        .poll(() => a.status, { timeout: 60_000 })
        .toMatchObject({ state: 'synced', unsent: 0, problem: undefined });
      expect(contents(b)).toEqual(contents(a));
    });

    test('a set-up that fails says what to mend, and promises no retry', async () => {
      const target = await start();
      const { origin } = new URL(target.url);
      const gateway = await startGateway(origin);
      endings.push(gateway.stop);
      const url = target.url.replace(origin, gateway.url);
      for (const [fault, code] of FAULTS.filter(([fault]) => fault !== 'cut')) {
        gateway.fault = () => fault;
        const error = await change({ type: 'setup', target: { ...target, url } }).catch((e) => e);
        expect(error.code).toBe(code);
        expect(error.message).toMatch(
          /\. (Check|Wait|Free) .* Then try again\. Nothing was changed/,
        );
        expect(error.message).not.toMatch(/by itself|memora sync/);
      }
    });

    test('a wrong secret or wrong credentials turn nothing on, and new credentials keep the secret', async () => {
      const target = await start();
      const attempt = (wanted: SyncChange) => change(wanted).catch(({ code }) => code);
      expect(await attempt({ type: 'recover', target, secret: newSecret() })).toBe('sync_no_vault');
      const setup = await change({ type: 'setup', target });
      const wrong = { ...target, token: 'x'.repeat(20), secretAccessKey: 'wrong' };
      expect(await attempt({ type: 'recover', target, secret: newSecret() })).toBe(
        'sync_wrong_secret',
      );
      expect(await attempt({ type: 'setup', target })).toBe('sync_wrong_secret');
      expect(await attempt({ type: 'recover', target: wrong, secret: setup.secret })).toBe(
        'sync_denied',
      );
      expect(await attempt({ type: 'join', code: invitationTo(setup).code })).toEqual(setup);
      expect(await change({ type: 'setup', target }, { ...setup, target: wrong })).toEqual(setup);
    });
  });
}

test('a set-up gives up on a silent host after 20 seconds', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const silent = (_: string, { signal }: RequestInit) =>
    new Promise<Response>((_, reject) => {
      signal!.addEventListener('abort', () => reject(signal!.reason));
      vi.advanceTimersByTime(20_000);
    });
  const target = { kind: 'worker', url: 'https://sync.example.com', token: 'x' } as const;
  await expect(enrol({ type: 'setup', target }, null, { fetch: silent }, () => {})).rejects.toThrow(
    /no answer in time\)\. Check the address/,
  );
});

test.skipIf(!S3_SERVER)(
  'a device whose clock is a year off can still sign for a bucket',
  async () => {
    const { target } = await newBucket();
    const gateway = await startGateway(S3_SERVER!);
    endings.push(gateway.stop);
    const serverTime = new Date();
    const dates: string[] = [];
    const client = new S3Client(
      { ...target, url: target.url.replace(S3_SERVER!, gateway.url) },
      {
        fetch: (url, init) => (dates.push(init.headers!['x-amz-date']), fetch(url, init)),
      },
    );
    // As AWS answers, whether or not this server minds.
    const body = `<Error><Code>RequestTimeTooSkewed</Code><ServerTime>${serverTime.toISOString()}</ServerTime></Error>`;
    gateway.fault = () => (dates.length === 1 ? { status: 403, body } : undefined);
    vi.useFakeTimers({ toFake: ['Date'], now: serverTime.getTime() - 365 * 86_400_000 });
    await client.put('key', Uint8Array.of(1));
    expect(await client.get('key')).toEqual(Uint8Array.of(1));
    expect(dates.map((date) => date.slice(0, 4) === String(serverTime.getUTCFullYear()))).toEqual([
      false,
      true,
      true,
    ]);
  },
);

test('the Worker stores nothing for a stranger, and gives the token only for the secret', async () => {
  const { cloud, target } = await startWorker();
  for (const authorization of ['', 'Bearer ', 'Bearer undefined', `Bearer ${cloud.token}x`]) {
    for (const request of [
      'GET heads',
      'GET files?prefix=',
      'GET files/vault',
      'GET packs/a?from=1&to=1',
      'POST packs/a/1?last=1',
      'PUT files/a',
      `PUT files/keys/${'a'.repeat(64)}`,
      'DELETE files/vault',
    ]) {
      const [method, path] = request.split(' ');
      const body = method === 'GET' ? undefined : 'x';
      expect(
        (await fetch(`${cloud.url}/v1/${path}`, { method, body, headers: { authorization } }))
          .status,
      ).toBe(401);
    }
  }
  expect(await dumpOf(cloud)).toEqual({ rows: [], files: {} });

  const setup = await change({ type: 'setup', target });
  const recover = (secret: string) =>
    change({ type: 'recover', target: { ...target, token: '' }, secret });
  expect(await recover(setup.secret)).toEqual(setup);
  await expect(recover(newSecret())).rejects.toThrow('holds nothing for this recovery secret');
});

test.each(['/files/vault', '/packs/'])(
  'new credentials finish a rotation that was cut off at %s',
  async (path) => {
    const { target } = await startWorker();
    const first = await change({ type: 'setup', target });
    const shelf = openShelf(target, { fetch });
    const old = await Cipher.from(first.secret);
    const device = createDevice(shelf, old);
    await device.add('Note');
    await device.sync();

    let setup = first;
    const cutOff = (wanted: SyncChange) => {
      const cutting = (url: string, init: RequestInit) =>
        init.method === 'PUT' && url.includes(path)
          ? Promise.reject(new Error('cut'))
          : fetch(url, init);
      return enrol(wanted, setup, { fetch: cutting }, (kept) => (setup = kept!));
    };
    await expect(cutOff({ type: 'rotate' })).rejects.toThrow('rotate` again');
    const { secret } = setup;
    await expect(cutOff({ type: 'setup', target })).rejects.toThrow('rotate` again');
    expect(setup).toEqual({ v: 1, target, secret, former: first.secret });

    expect(await change({ type: 'setup', target }, setup)).toEqual({ v: 1, target, secret });
    await expect(createDevice(shelf, old).sync()).rejects.toMatchObject({ code: 'sync_damaged' });
    const joiner = inBackground(
      await change({ type: 'recover', target: { ...target, token: '' }, secret }),
    );
    await joiner.background.now();
    expect(contents(joiner)).toEqual(contents(device));
  },
);

test('storage that was emptied stays empty until sync is set up again', async () => {
  const { cloud, target } = await startWorker();
  const setup = await change({ type: 'setup', target });
  const a = inBackground(setup);
  await a.add('First');
  await a.background.now();
  // At the worst moment: the round has seen the storage as it was.
  const add = a.shelf.add.bind(a.shelf);
  vi.spyOn(a.shelf, 'add').mockImplementationOnce(async (...args) => {
    await (await cloud.miniflare.getR2Bucket('FILES')).delete('files/vault');
    await (await cloud.miniflare.getD1Database('DB')).exec('DELETE FROM packs; DELETE FROM heads');
    return add(...args);
  });
  await a.add('Second');
  await expect.poll(() => a.status.problem?.error, { timeout: 60_000 }).toBe('sync_no_vault');
  expect(await openShelf(target, { fetch }).vector()).toEqual({});

  await change({ type: 'setup', target }, setup);
  await a.background.now();
  const b = inBackground(setup);
  await b.background.now();
  expect(await b.listed()).toEqual([1, 2]);
});

test('the Worker keeps an attachment in R2, until it is purged', async () => {
  const { cloud, target } = await startWorker();
  const a = createDevice(openShelf(target, { fetch }), await Cipher.from(newSecret()));
  await a.call('upload_image', { memory_id: await a.add('A diagram'), data: PNG });
  await a.sync();
  expect(Object.keys((await dumpOf(cloud)).files)).toEqual([expect.stringMatching(/^packs\//)]);
  await a.call('purge', { memory_id: 1 }, { caller: 'person' });
  await a.sync();
  expect((await dumpOf(cloud)).files).toEqual({});
});

test('an upload that reached R2 but not D1 does not outlive a purge', async () => {
  const { cloud, target } = await startWorker();
  const db = await cloud.miniflare.getD1Database('DB');
  const a = createDevice(openShelf(target, { fetch }), await Cipher.from(newSecret()));
  await a.call('upload_image', { memory_id: await a.add('A diagram'), data: PNG });
  await db.exec(
    `CREATE TRIGGER spent BEFORE INSERT ON packs BEGIN SELECT RAISE(ABORT, 'daily limit'); END`,
  );
  await expect(a.sync()).rejects.toMatchObject({ code: 'sync_quota' });
  await a.call('purge', { memory_id: 1 }, { caller: 'person' });
  await db.exec('DROP TRIGGER spent');
  await a.sync();
  expect((await dumpOf(cloud)).files).toEqual({});
});

test('of two devices that replace one pack in step, neither deletes the body that stands', async () => {
  const { cloud, target } = await startWorker();
  const shelf = openShelf(target, { fetch });
  await shelf.add('a', { first: 1, last: 1, body: Uint8Array.of(0), bulky: true });
  const bucket = await cloud.miniflare.getR2Bucket('FILES');
  let [puts, lists] = [0, 0];
  const FILES = {
    async put(key, body) {
      await bucket.put(key, await new Response(body).arrayBuffer());
      puts += 1;
      await vi.waitUntil(() => puts === 2, 30_000);
    },
    async list(options) {
      const page = await bucket.list(options);
      lists += 1;
      await vi.waitUntil(() => lists === 2, 30_000);
      return page;
    },
    delete: (keys) => bucket.delete(keys),
  };
  const env: any = { DB: await cloud.miniflare.getD1Database('DB'), FILES };
  const replace = (byte: number) => {
    const init = { method: 'PUT', body: Uint8Array.of(byte), headers: { 'content-length': '1' } };
    return replacePack(env, { replica: 'a', first: 1, last: 1 }, new Request(cloud.url, init)).then(
      () => [byte],
      () => [],
    );
  };
  const winners = (await Promise.all([1, 2].map(replace))).flat();
  expect([...(await shelf.packs('a', 1, 1))[0].body]).toEqual(winners);
  expect(Object.keys((await dumpOf(cloud)).files)).toHaveLength(1);
});

test('a pack that moves from R2 to D1 while it is read is not taken for damaged', async () => {
  const { target } = await startWorker();
  const writer = openShelf(target, { fetch });
  const pack = { first: 1, last: 1, body: Uint8Array.of(2) };
  await writer.add('a', { ...pack, body: Uint8Array.of(1), bulky: true });
  const reader = openShelf(target, {
    async fetch(url, init) {
      if (url.endsWith('/packs/a/1')) await writer.replace('a', pack);
      return fetch(url, init);
    },
  });
  const [read] = await reader.packs('a', 1, 1);
  expect([...read.body]).toEqual([2]);
});

test('the wait doubles up to five minutes, and is longer if the server asks', () => {
  const wait = (failures: number, more = {}) =>
    backOff(failures, { error: 'sync_unavailable', message: '', ...more }, () => 1);
  expect([1, 2, 3, 30, 5_000].map((failures) => wait(failures))).toEqual([
    1_000, 2_000, 4_000, 300_000, 300_000,
  ]);
  expect(wait(1, { retry_after: 90 })).toBe(90_000);
  expect(wait(30, { error: 'sync_offline' })).toBe(30_000);
});

test('secrets, codes and addresses are checked before anything is sent', () => {
  const secret = newSecret();
  expect(
    parseSecret(` ${secret.toLowerCase().replaceAll('0', 'o').replaceAll('-', ' – ')}\n`),
  ).toBe(secret);
  for (const typo of ['', secret.slice(1), secret.replace(/.$/, 'Z')])
    expect(() => parseSecret(typo)).toThrow('typing mistake');

  const target = { kind: 'worker', url: 'https://sync.example', token: 't' } as const;
  const { code, link } = invitationTo({ v: 1, target, secret });
  for (const given of [code, link!, code.replace(/.{40}/g, '$&\n')])
    expect(parseCode(given)).toEqual({ v: 1, target, secret });
  for (const given of ['', code.slice(0, -9), 'memora1_e30'])
    expect(() => parseCode(given)).toThrow('not a whole join code');
  expect(() => parseCode(secret)).toThrow('--worker URL');
  expect(() => parseCode(code.replace('memora1_', 'memora2_'))).toThrow('Update Memora');
  for (const given of [code, link!]) expect(() => parseSecret(given)).toThrow('is a join code');

  for (const url of [
    'http://sync.example',
    'http://localhost.example',
    'ftp://localhost',
    'sync.example',
    'https://a:b@sync.example',
    'https://sync.example/notes/100%',
  ])
    expect(() => checkTarget({ ...target, url })).toThrow(/^url: /);
  expect(checkTarget({ ...target, url: ' http://[::1]:9/ ' }).url).toBe('http://[::1]:9');
  expect(() => bucketTarget('s3://notes', {})).toThrow('AWS_ACCESS_KEY_ID');
  expect(
    bucketTarget('s3://notes/a', { AWS_ACCESS_KEY_ID: 'a', AWS_SECRET_ACCESS_KEY: 'b' }),
  ).toMatchObject({
    url: 'https://s3.us-east-1.amazonaws.com/notes/a',
    region: 'us-east-1',
  });
});

test.each([
  ['https://notes.s3.eu-central-1.amazonaws.com', 'us-east-1', 'eu-central-1'],
  ['https://s3.dualstack.us-gov-west-1.amazonaws.com/notes', '', 'us-gov-west-1'],
  ['https://my.notes.s3-eu-west-1.amazonaws.com', '', 'eu-west-1'],
  ['https://notes.s3.cn-north-1.amazonaws.com.cn', '', 'cn-north-1'],
  ['https://notes.s3.amazonaws.com', 'eu-west-3', 'eu-west-3'],
  ['https://s3.us-west-004.backblazeb2.com/notes', '', 'us-west-004'],
  ['https://s3.eu-west-1.corp.example/notes', 'garage', 'garage'],
  ['https://minio.example/notes', '', 'us-east-1'],
])('%s with AWS_REGION=%s is signed for %s', (url, AWS_REGION, region) => {
  const env = { AWS_ACCESS_KEY_ID: 'a', AWS_SECRET_ACCESS_KEY: 'b', AWS_REGION };
  expect(bucketTarget(url, env)).toMatchObject({ region });
});

test.each([
  [400, '<Code>AuthorizationHeaderMalformed</Code><Region>eu-central-1</Region>', {}],
  [301, '<Code>PermanentRedirect</Code>', { 'x-amz-bucket-region': 'eu-central-1' }],
])('a %s names the region that the bucket is in', async (status, xml, headers) => {
  const target = bucketTarget('s3://notes', { AWS_ACCESS_KEY_ID: 'a', AWS_SECRET_ACCESS_KEY: 'b' });
  const fetch = async () => new Response(`<Error>${xml}</Error>`, { status, headers });
  await expect(openShelf(target, { fetch }).vector()).rejects.toThrow(
    'the bucket is in eu-central-1, not us-east-1',
  );
});

test.each([
  [
    'https://notes.s3.eu-west-1.amazonaws.com/a',
    '/?list-type=2&max-keys=1000&prefix=a%2Fmemora%2Fheads%2F',
  ],
  [
    'https://s3.eu-west-1.amazonaws.com/notes',
    '/notes?list-type=2&max-keys=1000&prefix=memora%2Fheads%2F',
  ],
  [
    'https://minio.example/notes/a b',
    '/notes?list-type=2&max-keys=1000&prefix=a%20b%2Fmemora%2Fheads%2F',
  ],
])('the bucket is found in %s', async (url, listing) => {
  const asked: string[] = [];
  const target = { kind: 's3', url, region: 'r', accessKeyId: 'a', secretAccessKey: 'b' } as const;
  await openShelf(target, {
    fetch: async (address) => (
      asked.push(new URL(address).href),
      new Response('<ListBucketResult><Name>notes</Name></ListBucketResult>')
    ),
  }).vector();
  expect(asked).toEqual([new URL(url).origin + listing]);
});
