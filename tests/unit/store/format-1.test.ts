/** What the first release stored opens whole. `tests/format-1/README.md` says how that was made. */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readActive, verifyJournal } from '../../../bridge/journal/segments';
import { readSetup } from '../../../bridge/sync/files';
import { parseCode } from '../../../src/lib/protocol/sync/join-code';
import { invitationTo } from '../../../src/lib/protocol/sync/setup';
import { Bucket } from '../../format-1/bucket';
import { current } from '../../format-1/build';
import { Device, unnumbered } from '../../format-1/device';
import { expectNewsApplied, NOTE, writeNews } from '../../format-1/news';
import { ask, databaseOf, FIXTURES, joined, textOf, WAYS } from '../../format-1/open';
import { PURGED_WORD } from '../../format-1/story';

/** These never said anything of what is stored. */
const UNSTORED = ['access_count', 'last_accessed', 'allowed', 'score', 'score_details', 'message'];

/** Leaves out what a later build may work out otherwise: scores, neighbours, and a new decision's id. */
function stored(answer: unknown) {
  const json = JSON.stringify(answer, (key, value) => {
    if (value?.status === 'settled') return { ...value, decision_id: undefined };
    if (key === 'related') return value.filter(({ score }) => score === 1);
    return UNSTORED.includes(key) ? undefined : value;
  });
  return JSON.parse(json);
}

const frozen = unnumbered(textOf('memora-export.json'));

describe.each(Object.entries(WAYS))('the %s', (way, open) => {
  test('holds the whole history, and every memory as it stood', async () => {
    const archive = await (await open(current)).export();
    const { log, memories } = unnumbered(archive);
    expect(log).toEqual(frozen.log);
    expect(Object.keys(memories).sort()).toEqual(Object.keys(frozen.memories).sort());
    expect(memories).toMatchObject(frozen.memories);
    expect(archive).not.toContain(PURGED_WORD);
  });

  test('answers as the release did, also after undoing and settling what that left', async () => {
    const device = await open(current);
    await device.embed();
    for (const { tool, args, answer, but } of JSON.parse(textOf('answers.json'))) {
      const given = stored(await ask(device, tool, args));
      expect
        .soft(given, `${tool} ${JSON.stringify(args)}`)
        .toMatchObject(stored(but?.[way] ?? answer));
    }
  });
});

test('the journal has a sealed segment, and passes the check of `memora doctor`', () => {
  const dir = join(FIXTURES, 'home/journal');
  expect(readActive(dir).header.segments).toHaveLength(1);
  expect(verifyJournal(dir)).toBeGreaterThan(50);
});

test.each(['database', 'journal'] as const)(
  'the %s never gives a purged number again',
  async (way) => {
    const device = await WAYS[way](current);
    const highest = JSON.parse(textOf('memora-export.json')).memories.at(-1).id;
    const { memory } = await device.call('memory_create', { content: 'Written today' });
    expect(memory.id).toBe(highest + 2);
  },
);

test('a join code means the same, and is written the same', () => {
  const [code, setup] = [textOf('join-code.txt'), readSetup(join(FIXTURES, 'home'))!];
  expect(code.slice('memora1_'.length)).toMatch(/-.*_|_.*-/);
  expect(parseCode(code)).toEqual(setup);
  expect(invitationTo(setup).code).toBe(code);
});

describe('beside a device on the release', () => {
  test('an upgraded device goes on where it was', async () => {
    const device = await WAYS.database(current);
    await device.connect(Bucket.parse(textOf('bucket.json')), textOf('join-code.txt'));
    expect(await device.sync()).toEqual({ sent: 0, received: 0 });
  });

  test('this build uploads format 1, and leaves what is there as it is', async () => {
    const bucket = Bucket.parse(textOf('bucket.json'));
    const before = bucket.toJSON();
    const device = await joined(current, bucket);
    await writeNews(device);
    await device.sync();

    for (const key of Object.keys(before).filter((key) => /packs\/|files\/vault/.test(key)))
      expect(bucket.toJSON()[key], key).toBe(before[key]);
    const cipher = await current.Cipher.from(parseCode(textOf('join-code.txt')).secret);
    const [key, ...others] = bucket.keys('memora/packs/reader/');
    expect([key, others]).toEqual(['memora/packs/reader/000000000001', []]);
    const pack = new Uint8Array(bucket.objects.get(key)!);
    const last = Number(Buffer.from(pack.subarray(0, 12)));
    expect(pack[12]).toBe(1);
    const batches = (await cipher.open<any[]>(`pack reader 1 ${last}`, pack.subarray(12)))!;
    expect(batches.map(({ v, seq }) => [v, seq])).toEqual(
      Array.from({ length: last }, (_, index) => [1, index + 1]),
    );
    expect(JSON.stringify(batches)).toContain(NOTE);
  });

  test('this build passes on what it cannot read, by sync and by export', async () => {
    const bucket = Bucket.parse(textOf('bucket.json'));
    const author = await joined(current, bucket, 'author');
    await writeNews(author);
    await author.sync();
    const written = unnumbered(await author.export());

    const between = await joined(current, bucket, 'between');
    const elsewhere = new Bucket();
    const setup = await between.connect(elsewhere);
    await between.sync();
    const [synced, imported] = [new Device(current, 'synced'), new Device(current, 'imported')];
    await synced.connect(elsewhere, invitationTo(setup).code);
    await synced.sync();
    await imported.import(await between.export());
    for (const device of [synced, imported]) {
      expect(unnumbered(await device.export())).toEqual(written);
      await expectNewsApplied(device);
    }
  });

  test('an upgrade applies what the release kept unread', async () => {
    await expectNewsApplied(
      new Device(current, 'reader', { database: databaseOf('behind.db.gz') }),
    );
  });
});
