/** The source of the release and of this build in one process, syncing through one bucket. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bucket } from '../format-1/bucket';
import { current } from '../format-1/build';
import { Device, unnumbered } from '../format-1/device';
import { expectNewsApplied, NOTE, OUTDATED, writeNews } from '../format-1/news';
import { released } from '../format-1/release';
import { PURGED_WORD, tellStory } from '../format-1/story';

/** Sets sync up on the first, and joins the others. */
async function connect(...[first, ...others]: Device[]) {
  const bucket = new Bucket();
  const { code } = released.invitationTo(await first.connect(bucket));
  for (const device of others) await device.connect(bucket, code);
}

async function pair() {
  const [old, fresh] = [new Device(released, 'old'), new Device(current, 'new')];
  await connect(old, fresh);
  const sync = async () => {
    for (const device of [old, fresh, old, fresh, old]) await device.sync();
  };
  return { old, fresh, sync };
}

const contents = async (device: Device) => unnumbered(await device.export());

/** Both hold one log, and agree on all that does not hang on a kind of change that one lacks. */
async function expectNoLoss(old: Device, fresh: Device) {
  const [theirs, ours] = [await contents(old), await contents(fresh)];
  expect(theirs.log).toEqual(ours.log);
  const common = ({ memories }) =>
    Object.entries<any>(memories).map(
      ([uid, { content, tags, metadata, importance, trashed_at, same_as }]) => [
        uid,
        { content, tags, metadata, importance, trashed_at, same_as },
      ],
    );
  expect(Object.fromEntries(common(theirs))).toEqual(Object.fromEntries(common(ours)));
}

/** No view or tool of the release trips over what it cannot read. */
async function expectReadable(old: Device) {
  await old.embed();
  const project = '*';
  for (const tool of ['app_overview', 'app_list', 'app_graph', 'app_timeline', 'hook_briefing'])
    await old.call(tool);
  for (const tool of ['stats', 'review', 'insights', 'events_poll', 'export', 'verify_integrity'])
    await old.call(`memory_${tool}`, { project });
  await old.call('memory_review', { project, decisions: true, limit: 1000 });
  await old.call('memory_digest', { project, topic: 'mail sessions thumbnails' });
  await old.call('memory_list', { project, as_of: '2026-04-01T12:00:01Z' });
  for (const { id } of JSON.parse(await old.export()).memories)
    await old.call('app_memory', { memory_id: id });
}

test.each(['release', 'this build'])('the whole story, mostly told on %s', async (teller) => {
  const { old, fresh, sync } = await pair();
  await (teller === 'release' ? tellStory(old, fresh) : tellStory(fresh, old));
  await sync();
  await expectNoLoss(old, fresh);
  await expectReadable(old);
  const [theirs, ours] = [await contents(old), await contents(fresh)];
  expect(Object.keys(ours.memories).length).toBeGreaterThan(30);
  if (teller === 'release') expect(ours.memories).toMatchObject(theirs.memories);
  for (const device of [old, fresh])
    expect(Buffer.from(device.database).includes(PURGED_WORD)).toBe(false);
});

test('the release keeps what it cannot read, and hands it on in every way', async () => {
  const { old, fresh, sync } = await pair();
  await writeNews(fresh);
  await sync();
  await expectNoLoss(old, fresh);
  await expectReadable(old);
  const [note] = (await old.call('memory_list', { query: OUTDATED, content_mode: 'full' }))
    .memories;
  expect(note.content).toBe(NOTE);

  await old.call('memory_boost', { memory_id: note.id });
  await sync();
  await expectNewsApplied(fresh);

  const [synced, imported] = [new Device(current, 'synced'), new Device(current, 'imported')];
  await imported.import(await old.export());
  const [relay, refilled] = [new Device(released, 'relay'), new Device(current, 'refilled')];
  await relay.import(await fresh.export());
  refilled.store.log.receive([...relay.store.log.batchesAfter({})]);
  await connect(old, synced);
  await old.sync();
  await old.syncer.putSnapshot();
  await synced.sync();
  for (const device of [synced, imported, refilled])
    expect(await contents(device)).toEqual(await contents(fresh));
});

test('a purge on the release erases the quotes that it cannot read', async () => {
  const { old, fresh, sync } = await pair();
  const { note } = await writeNews(fresh);
  await sync();
  await old.call('memory_purge', { memory_id: note.number });
  await sync();
  const late = new Device(current, 'late');
  await connect(fresh, late);
  await fresh.sync();
  await late.sync();
  for (const device of [old, fresh, late]) {
    expect(await device.export()).toContain('libvips');
    expect(Buffer.from(device.database).includes(OUTDATED)).toBe(false);
  }
});

test('the release goes on under a project’s first name, and its memories follow a rename', async () => {
  const { old, fresh, sync } = await pair();
  const checkout = { name: 'shop', id: 'shop-000000', folder: '/shop' };
  await fresh.call('memory_create', { content: 'Before the rename' }, checkout);
  await fresh.call('projects_rename', { from: 'shop', to: 'store' });
  await fresh.call('memory_create', { content: 'After the rename' }, checkout);
  await old.call('memory_create', { content: 'From the release' });
  await sync();
  const projects = async (device: Device, place: unknown) =>
    (await device.call('memory_list', {}, place)).memories.map(({ project }) => project);
  expect(await projects(old, 'shop')).toEqual(Array(3).fill('shop'));
  expect(await projects(fresh, checkout)).toEqual(Array(3).fill('store'));
});

test('suspects, and what an agent said of them, pass through the release', async () => {
  const { old, fresh, sync } = await pair();
  const uids: string[] = [];
  const suspect = async (subject: string) => {
    const [text, fact] = [`The ${subject} runs on Heroku.`, `The ${subject} runs on Fly now.`];
    const content = `${text} Mira wrote it.`;
    const { id } = (await fresh.call('memory_create', { content })).memory;
    uids.push(fresh.store.present.require(id).uid);
    fresh.replica.models.rule(text, fact, 'update', 0.5);
    const [decision] = (await fresh.call('memory_absorb', { facts: [fact] })).decisions;
    expect(decision.suspects).toEqual([{ id, text }]);
    return [{ id }];
  };
  await suspect('shop');
  await fresh.call('memory_review', { outdated: await suspect('blog') });
  await fresh.call('memory_review', { holds: await suspect('wiki') });
  const mistake = await fresh.call('memory_review', { outdated: await suspect('forum') });
  await fresh.call('memory_review', { undo: mistake.decision_id });
  await sync();
  await expectReadable(old);
  for (const uid of uids) {
    const { number, content } = old.store.present.byUid(uid)!;
    await old.call('memory_update', { memory_id: number, content: `${content} Jon runs it.` });
  }
  await sync();
  await expectNoLoss(old, fresh);

  const upgraded = new Device(current, 'upgraded', { database: old.database });
  const [synced, imported] = [new Device(current, 'synced'), new Device(current, 'imported')];
  await imported.import(await old.export());
  await connect(old, synced);
  await old.sync();
  await synced.sync();
  for (const { store, name, call } of [fresh, upgraded, synced, imported]) {
    // The first call after an upgrade rebuilds the tables.
    await call('memory_list');
    const standings = uids.map((uid) => store.present.marksOn(uid).map(({ standing }) => standing));
    expect(standings, name).toEqual([['suspected'], ['outdated'], ['holds'], ['suspected']]);
  }
  const { number } = upgraded.store.present.byUid(uids[0])!;
  expect(await upgraded.call('memory_review', { outdated: [{ id: number }] })).toMatchObject({
    retired: [{ id: number, text: 'The shop runs on Heroku.' }],
  });
});

const STEPS: Record<string, (a: number, b: number, n: number) => [string, object]> = {
  create: (_a, _b, n) => ['memory_create', { content: `First of ${n}. Second of ${n}.` }],
  edit: (memory_id, _b, n) => ['memory_update', { memory_id, content: `First of all. Edit ${n}.` }],
  tag: (memory_id, b) => ['memory_update', { memory_id, tags: [`t${b}`], metadata: { b } }],
  link: (from_id, to_id) => ['memory_link', { from_id, to_id }],
  replace: (from_id, to_id) => ['memory_link', { from_id, to_id, edge_type: 'supersedes' }],
  unlink: (from_id, to_id) => ['memory_unlink', { from_id, to_id }],
  repeat: (memory_id, match_id) => ['memory_review', { memory_id, match_id, verdict: 'duplicate' }],
  trash: (memory_id) => ['memory_delete', { memory_id }],
  restore: (memory_id) => ['memory_restore', { memory_id }],
  move: (memory_id, b) => ['memory_update', { memory_id, move_to: `p${b}` }],
  rename: (a, b) => ['projects_rename', { from: `p${a}`, to: `p${b}` }],
  merge: (a) => ['projects_merge', { from: `p${a}`, into: 'shop' }],
  purge: (memory_id) => ['memory_purge', { memory_id }],
};

const STANDINGS = ['outdated', 'suspected', 'holds', null] as const;

test('random work on both, with rare syncs, loses nothing', async () => {
  const number = fc.integer({ min: 1, max: 5 });
  const kind = fc.constantFrom(...Object.keys(STEPS), 'mark', 'undo', 'sync');
  const steps = fc.array(fc.tuple(fc.boolean(), kind, number, number), {
    minLength: 30,
    maxLength: 50,
  });
  const property = fc.asyncProperty(steps, async (steps) => {
    const { old, fresh, sync } = await pair();
    for (let n = 0; n < 5; n++) await old.call(...STEPS.create(0, 0, -n));
    await sync();
    for (const [n, [onOld, kind, a, b]] of steps.entries()) {
      const device = onOld ? old : fresh;
      const attempt = (tool: string, args: object) =>
        device
          .call(tool, args)
          .catch(({ error, message }) => expect(error, message).not.toMatch(/internal/));
      device.replica.clock.now += 1000;
      if (kind === 'sync') await device.sync();
      else if (kind === 'undo') {
        const [last] = (await device.call('memory_review', { decisions: true })).decisions;
        if (last) await attempt('memory_review', { undo: last.decision_id });
      } else if (kind === 'mark') {
        const [older, newer] = [a, b].map((id) => fresh.store.present.byNumber(id));
        if (!older || !newer || a === b) continue;
        const quote = { text: older.content.split(/(?<=\.) /)[0], start: 0 };
        fresh.store.log.write({ request: fresh.newId(), tool: 'news' }, (tx) =>
          tx.mark(older.uid, [
            { ...quote, by: newer.uid, standing: STANDINGS[n % STANDINGS.length] },
          ]),
        );
      } else await attempt(...STEPS[kind](a, b, n));
    }
    await sync();
    await expectNoLoss(old, fresh);
    await expectReadable(old);

    // All that this build shows can be had again from the release's copy of the log.
    const refilled = new Device(current, 'refilled');
    refilled.store.log.receive([...old.store.log.batchesAfter({})]);
    expect(await contents(refilled)).toEqual(await contents(fresh));
  });
  await fc.assert(property, { numRuns: 25 });
});
