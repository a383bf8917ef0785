import { describe, expect, test, vi } from 'vitest';
import { findSources } from '../../../src/lib/features/chat/sources';
import { createReplica, sqlite } from '../../support/replica';
import { archiveOf, bring, exported } from '../../support/transfer';

const RENDER = 'Thumbnails are rendered by ImageMagick in the web process.';
const COLD = 'Originals go to the cold bucket after a year.';
const NOTE = `${RENDER} ${COLD}`;
const SWAP = 'Spent the morning on thumbnails. Swapped ImageMagick for libvips.';

async function changed(confidence = 0.99, label = 'update' as const) {
  const r = createReplica();
  await r.add(NOTE);
  r.clock.now += 86_400_000;
  r.models.rule('ImageMagick', 'libvips', label, confidence);
  const decision = await r.absorb(SWAP);
  const outdated = async (args = {}) =>
    (await r.call('list', { follow: 'all', content_mode: 'full', ...args })).memories.find(
      ({ id }) => id === 1,
    ).outdated;
  return { ...r, decision, outdated };
}

/** Makes the first call that a result advises, as it stands. */
function follow(r, advice: string) {
  const [, tool, args] = /memory_(\w+) (\{.*?\})(?:[.;] [A-Zi]|\.$)/.exec(advice)!;
  return r.call(tool, new Function(`return ${args}`)());
}

const BY_SECOND = [{ text: RENDER, replaced_by: 2 }];

test.each([
  [0.95, 'linked'],
  [0.99, 'skipped'],
])('at %d, a short line that seems to repeat a long note is %s', async (confidence, action) => {
  const r = createReplica();
  await r.add(NOTE);
  r.models.rule('cold', 'cold', 'duplicate', confidence);
  expect((await r.absorb('Originals go to the cold bucket.')).action).toBe(action);
});

describe('a note that changes one statement of another', () => {
  test('outdates that alone, and quotes it', async () => {
    const r = await changed();
    expect(r.decision).toMatchObject({ action: 'linked', retired: [{ id: 1, text: RENDER }] });
    expect((await r.call('get', { memory_id: 1 })).memory).toMatchObject({
      content: NOTE,
      outdated: BY_SECOND,
    });
    expect((await r.call('get', { memory_id: 2 })).memory).not.toHaveProperty('outdated');
    expect(await r.listed()).toEqual([1, 2]);
  });

  test.each([
    [0.99, ['Carts are kept in Redis'], ['with a 30 minute TTL.']],
    [0.7, [], ['Carts are kept in Redis with a 30 minute TTL.']],
  ])('at %d, asks about a clause that may go with it', async (confidence, retired, suspects) => {
    const r = createReplica();
    await r.add('Carts are kept in Redis with a 30 minute TTL.');
    r.models.rule('TTL', 'DynamoDB', 'update', 0.2);
    r.models.rule('Redis', 'DynamoDB', 'update', confidence);
    const decision = await r.absorb('Carts moved from Redis to DynamoDB.');
    expect((decision.retired ?? []).map(({ text }) => text)).toEqual(retired);
    expect(decision.suspects.map(({ text }) => text)).toEqual(suspects);
  });

  test('only suspects it of changing a second memory too', async () => {
    const r = createReplica();
    const other = 'Avatars are rendered by GraphicsMagick in the web process.';
    await r.add(RENDER);
    await r.add(other);
    r.models.rule('ImageMagick', 'libvips', 'update', 0.97);
    r.models.rule('GraphicsMagick', 'libvips', 'update', 0.95);
    expect(await r.absorb('Thumbnails are rendered by libvips now.')).toMatchObject({
      retired: [{ id: 1, text: RENDER }],
      suspects: [{ id: 2, text: other }],
    });
  });

  test('keeps the rest of a note when it bears most on words that are outdated', async () => {
    const r = await changed();
    r.models.rule('cold bucket', 'sharp', 'update', 0.95);
    r.models.rule('ImageMagick', 'sharp', 'update', 0.99);
    const decision = await r.absorb('Thumbnails and originals go to sharp in the web process.');
    expect(decision.retired).toBeUndefined();
    expect(decision.suspects).toEqual([{ id: 1, text: COLD }]);
  });

  test('leaves it out of every text that an agent is shown', async () => {
    const r = await changed();
    const as = { caller: 'person' };
    const shown = await Promise.all([
      r.call('hybrid_search', { query: 'thumbnails web process' }),
      r.call('list'),
      r.call('list_compact'),
      r.call('context'),
      r.call('export_graph'),
      r.call('digest', { topic: 'cold bucket' }),
      r.call('', {}, { ...as, tool: 'hook_briefing' }),
      r.call('', { prompt: 'Originals cold bucket year' }, { ...as, tool: 'hook_recall' }),
      r.call(
        '',
        {
          message: 'find',
          call: { function: 'search', arguments: { query: 'originals cold bucket' } },
        },
        { ...as, tool: 'app_chat_run' },
      ),
    ]);
    for (const result of shown) {
      expect(JSON.stringify(result)).toContain('cold bucket');
      expect(JSON.stringify(result)).not.toContain('web process.');
    }
  });

  test('stays outdated through memory_export and memory_import', async () => {
    const [r, other] = [await changed(), createReplica()];
    await other.call('import', { data: (await r.call('export')).memories });
    expect((await other.call('get', { memory_id: 1 })).memory.outdated).toEqual(BY_SECOND);
  });

  test('a backup keeps its past and its undo, and a Markdown export names it', async () => {
    const [r, copy] = [await changed(), createReplica({ start: '2027-01-01T00:00:00Z' })];
    await bring(copy, { 'backup.json': await archiveOf(r) });
    const outdated = async (args = {}) =>
      (await copy.call('list', { content_mode: 'full', ...args })).memories.at(-1).outdated;
    expect([await outdated({ as_of: '2026-03-01' }), await outdated()]).toEqual([
      undefined,
      BY_SECOND,
    ]);
    await copy.call('review', { undo: r.decision.decision_id });
    expect(await outdated()).toBeUndefined();
    expect((await exported(r, 'markdown'))['demo/memories.md']).toContain(
      `outdated by #2: ${RENDER}`,
    );
  });

  test('obeys as_of, an undo and the trash', async () => {
    const r = await changed();
    expect(await r.outdated({ as_of: '2026-03-01' })).toBeUndefined();
    expect(await r.outdated({ as_of: '2026-03-02' })).toEqual(BY_SECOND);
    await r.call('delete', { memory_id: 2 });
    expect(await r.outdated()).toBeUndefined();
    await r.call('restore', { memory_id: 2 });
    expect(await r.outdated()).toEqual(BY_SECOND);
    await r.call('review', { undo: r.decision.decision_id });
    expect(await r.outdated()).toBeUndefined();
  });

  test('reaches another replica, in any order', async () => {
    const [r, other] = [await changed(), createReplica()];
    other.store.log.merge([...r.store.log.batchesAfter({})].reverse());
    expect((await other.call('get', { memory_id: 1 })).memory.outdated).toEqual(BY_SECOND);
  });

  test.each([1, 2])('leaves no quote after a purge of #%i', async (memory_id) => {
    const r = await changed();
    await r.call('purge', { memory_id }, { caller: 'person' });
    const traces = (table: string, column: string) =>
      r.db.value(`SELECT count(*) FROM ${table} WHERE ${column} LIKE '%web process%'`);
    expect([
      traces('changes', 'payload'),
      traces('marks', 'text'),
      traces('memories', 'outdated'),
    ]).toEqual([memory_id === 1 ? 0 : 1, 0, 0]);
  });

  test.each([1, 2])(
    'a purge of #%i erases its words in every kind of record',
    async (memory_id) => {
      const r = await changed(0.99, 'contradiction' as any);
      await r.call('review', {
        undo: (await r.call('review', { memory_id: 2, verdict: 'update' })).decision_id,
      });
      const target_id = await r.add('Images are a topic.');
      await r.call('merge', { source_id: memory_id, target_id, merge_strategy: 'keep' });
      await r.call('review', { memory_id: 3, match_id: 3 - memory_id, verdict: 'related' });
      await r.call('purge', { memory_id }, { caller: 'person' });
      const file = Buffer.from(sqlite.capi.sqlite3_js_db_export(r.handle));
      expect([file.includes('web process'), file.includes('libvips')]).toEqual([
        memory_id === 2,
        memory_id === 1,
      ]);
    },
  );

  test('stays outdated when a clean version takes the place of a purged one', async () => {
    const r = await changed();
    await r.absorb('Thumbnails use libvips.', { supersedes: [2] });
    await r.call('purge', { memory_id: 2 }, { caller: 'person' });
    expect(await r.outdated()).toEqual([{ text: RENDER, replaced_by: 3 }]);
  });

  test('the newer note leaves the project only after the older, or once the statement holds', async () => {
    const [r, other] = [await changed(), await changed()];
    const move = { memory_id: 2, move_to: 'shop' };
    const { message } = await r.call('update', move).catch((error) => error);
    expect(message).toContain('would then see neither');
    await follow(r, message);
    await other.call('update', { ...move, memory_id: 1 });
    for (const { call } of [r, other])
      expect((await call('update', move)).memory.project).toBe('shop');
    expect([await r.outdated(), await other.outdated({ project: 'shop' })]).toEqual([
      undefined,
      BY_SECOND,
    ]);
  });

  test('chat cites what replaced the words that a question asks about', async () => {
    const r = createReplica();
    await r.add(NOTE);
    await r.absorb('We switched to libvips.', { supersedes: [{ id: 1, text: RENDER }] });
    const { sources } = await findSources(r.store, 'How are thumbnails rendered?', 'demo');
    expect(sources.map(({ id }) => id)).toEqual([2, 1]);
  });

  test('many statements are outdated, and brought back, with a few folds of their note', async () => {
    const r = createReplica();
    const lines = Array.from(
      { length: 150 },
      (_, n) => `Queue ${n} is kept in Redis, ${'é'.repeat(50)}.`,
    );
    await r.add([...lines, COLD].join('\n'));
    const run = vi.spyOn(r.db, 'run');
    const supersedes = lines.map((text) => ({ id: 1, text }));
    expect(await r.absorb('All queues left Redis.', { supersedes })).toMatchObject({
      unlisted_retired: 130,
    });
    const [{ decision_id }] = (await r.call('review', { decisions: true })).decisions;
    await r.call('review', { undo: decision_id });
    expect(r.store.present.byNumber(1)!.outdated).toEqual([]);
    expect(
      run.mock.calls.filter(([sql]) => sql.startsWith('DELETE FROM marks')).length,
    ).toBeLessThan(20);
  });

  test('follows the words through an edit, and ends with them', async () => {
    const r = await changed();
    await r.call('update', { memory_id: 1, content: `${COLD} ${RENDER}` });
    expect((await r.call('list')).memories[1].content_preview).toBe(`${COLD} …`);
    await r.call('update', { memory_id: 1, content: COLD });
    expect(await r.outdated()).toBeUndefined();
  });

  test('a merge that replaces the text takes the source’s word on a statement, until it is undone', async () => {
    const r = await changed();
    const source_id = await r.add(`${RENDER} That is back.`);
    const merged = await r.call('merge', { source_id, target_id: 1, merge_strategy: 'replace' });
    expect(await r.outdated()).toBeUndefined();
    await r.call('review', { undo: merged.decision_id });
    expect(await r.outdated()).toEqual(BY_SECOND);
  });

  test('a note with nothing left is superseded, until a part of it holds again', async () => {
    const r = await changed();
    r.models.rule('cold bucket', 'deleted', 'update');
    expect(await r.absorb('Originals are deleted after a year now.')).toMatchObject({
      action: 'superseded',
      retired: [{ id: 1, text: COLD }],
    });
    expect(await r.listed()).toEqual([2, 3]);
    expect((await r.call('get', { memory_id: 1 })).memory.id).toBe(3);
    await r.call('delete', { memory_id: 2 });
    expect(await r.listed()).toEqual([1, 3]);
    expect(await r.outdated()).toEqual([{ text: COLD, replaced_by: 3 }]);
  });

  test('saying the outdated words again is no repeat', async () => {
    const r = await changed();
    r.models.rule('ImageMagick in', 'ImageMagick in', 'duplicate');
    expect((await r.absorb(RENDER)).action).not.toBe('skipped');
  });

  test.each([
    ['Carts are kept in Redis with a 30 minute TTL.', 'Redis', 'Carts are kept in Redis'],
    ['Carts are kept in Redis, because a restart lost them.', '', 'Carts are kept in Redis,'],
  ])('another claim or a reason in "%s" stays', async (stored, words, text) => {
    const r = createReplica();
    await r.add(stored);
    r.models.rule(words, '', 'update');
    expect((await r.absorb('Carts moved from Redis to DynamoDB.')).retired).toEqual([
      { id: 1, text },
    ]);
    expect(await r.listed()).toEqual([1, 2]);
  });

  test('a long note is read part by part', async () => {
    const r = createReplica();
    await r.add(NOTE);
    r.models.rule('ImageMagick', 'libvips', 'update');
    const filler = (word: string) => `${word} prose goes on and on here. `.repeat(40);
    const { retired } = await r.absorb(
      `${filler('Early')}\n${'Thumbnails are rendered by libvips now. '.repeat(12)}\n${filler('Late')}`,
    );
    expect(retired).toEqual([{ id: 1, text: RENDER }]);
  });

  test('memory_detect_supersessions does the same for a store that never absorbed', async () => {
    const r = createReplica();
    for (const text of [NOTE, 'Thumbnails are rendered by libvips in the web process now.'])
      await r.add(text);
    r.models.rule('ImageMagick', 'libvips', 'update');
    const { results } = await r.call('detect_supersessions', { dry_run: false });
    expect(results).toMatchObject([{ applied: true, retired: [RENDER] }]);
    expect((await r.call('get', { memory_id: 1 })).memory.outdated).toEqual(BY_SECOND);
    expect((await r.call('detect_supersessions')).results).toEqual([]);
  });
});

describe('the agent as second judge', () => {
  test('a suspect stays current, costs no review, and is settled by the advised call', async () => {
    const r = await changed(0.5);
    expect(r.decision.suspects).toEqual([{ id: 1, text: RENDER }]);
    expect([await r.outdated(), (await r.call('stats')).open_reviews]).toEqual([undefined, 0]);
    const { retired, decision_id } = await follow(r, r.decision.settle);
    expect([retired, await r.outdated()]).toEqual([[{ id: 1, text: RENDER }], BY_SECOND]);
    await r.call('review', { undo: decision_id });
    expect(await r.outdated()).toBeUndefined();
  });

  test('one call settles the suspects of several facts, and at most three are named for each', async () => {
    const r = createReplica();
    await r.add('Alpha is on. Beta is on. Gamma is on. Delta is on. Mail is off.');
    r.models.rule('is on', 'flags', 'update', 0.5);
    r.models.rule('Mail', 'Mail', 'update', 0.5);
    const { decisions } = await r.call('absorb', {
      facts: ['Some flags went off.', 'Mail works.'],
    });
    expect(decisions.map(({ suspects }) => suspects.length)).toEqual([3, 1]);
    const [alpha, ...others] = decisions[0].suspects;
    await r.call('review', { outdated: [alpha, ...decisions[1].suspects], holds: others });
    expect((await r.call('get', { memory_id: 1 })).memory.outdated).toEqual([
      { text: 'Alpha is on.', replaced_by: 2 },
      { text: 'Mail is off.', replaced_by: 3 },
    ]);
    expect(
      (await r.call('review', { decisions: true })).decisions.filter((d) => d.suspects),
    ).toEqual([]);
  });

  test('a statement that was retired wrongly is brought back by its words', async () => {
    const r = await changed();
    await r.call('review', { holds: [{ id: 1, text: 'ImageMagick' }] });
    expect(await r.outdated()).toBeUndefined();
  });

  test.each([
    ['update', 1, RENDER],
    ['outdated', 2, 'Swapped ImageMagick for libvips.'],
  ])(
    'the verdict %s on a contradiction retires one statement',
    async (verdict, memory_id, text) => {
      const r = await changed(0.99, 'contradiction' as any);
      expect((await r.call('review')).items).toMatchObject([
        { match_preview: RENDER, statement: true },
      ]);
      await r.call('review', { memory_id: 2, verdict });
      expect((await r.call('get', { memory_id })).memory.outdated).toMatchObject([{ text }]);
      expect([await r.listed(), (await r.call('review')).total]).toEqual([[1, 2], 0]);
    },
  );

  test('holds is refused where it names nothing, and may be repeated where it did', async () => {
    const r = await changed(0.5);
    const holds = (text?: string) => r.call('review', { memory_id: 2, holds: [{ id: 1, text }] });
    await expect(holds(COLD)).rejects.toThrow('names nothing in #1');
    for (const text of [RENDER, RENDER, undefined])
      expect((await holds(text)).status).toBe('settled');
  });

  test('holds without words does not claim to have brought a statement back', async () => {
    const r = await changed();
    await expect(r.call('review', { memory_id: 2, holds: [1] })).rejects.toThrow('give its text');
  });

  test('what one call both outdates and upholds is not reported as retired', async () => {
    const r = await changed(0.5);
    const named = [{ id: 1, text: RENDER }];
    expect((await r.call('review', { outdated: named, holds: named })).retired).toEqual([]);
  });

  test('a repeat does not raise a suspect again that was dismissed', async () => {
    const r = await changed(0.5);
    r.models.rule('ImageMagick', 'libvips', 'update');
    r.models.rule('libvips', 'libvips', 'duplicate');
    const again = 'Thumbnails: swapped ImageMagick for libvips.';
    expect(await r.absorb(again)).toMatchObject({ action: 'skipped', suspects: [{ id: 1 }] });
    await r.call('review', { holds: [1] });
    expect(await r.absorb(again)).not.toHaveProperty('suspects');
  });

  test('words of a superseded memory mean the same words of its current version', async () => {
    const r = await changed(0.5);
    await r.absorb(`Both hold for avatars too. ${NOTE}`, { supersedes: [1] });
    expect((await follow(r, r.decision.settle)).retired).toEqual([{ id: 3, text: RENDER }]);
    const told = await r.absorb('Originals stay hot.', { supersedes: [{ id: 1, text: COLD }] });
    expect(told.retired).toEqual([{ id: 3, text: COLD }]);
  });

  test('supersedes refuses words that the current version no longer has', async () => {
    const r = await changed(0.01);
    await r.absorb('Images are left to the CDN.', { supersedes: [1] });
    const told = r.absorb('Originals stay hot.', { supersedes: [{ id: 1, text: COLD }] });
    await expect(told).rejects.toThrow('#1 has been superseded by #3');
  });

  test('a suspect is settled by the words of the result, also where they occur twice', async () => {
    const r = createReplica();
    await r.add(
      'Staging builds with npm and caches it all. Production builds with pnpm. npm and caches it all.',
    );
    r.models.rule('Staging', '', 'update', 0.5);
    r.models.rule('npm and', '', 'update', 0.5);
    const { suspects } = await r.absorb('Staging builds with Bun, and caches nothing.');
    const twice = { id: 1, text: 'npm and caches it all.' };
    expect(suspects).toContainEqual(twice);
    expect((await r.call('review', { outdated: [twice] })).retired).toEqual([twice]);
  });

  test('a long suspect is quoted whole, and its start with … stands for all of it', async () => {
    const r = createReplica();
    const long = `Thumbnails are rendered ${'very '.repeat(90)}slowly.`;
    await r.add(`${long} ${COLD}`);
    r.models.rule('slowly', 'libvips', 'update', 0.5);
    expect((await r.absorb(SWAP)).suspects).toEqual([{ id: 1, text: long }]);
    const [{ suspects }] = (await r.call('review', { decisions: true })).decisions;
    expect(suspects[0].text).toMatch(/…$/);
    expect((await r.call('review', { outdated: suspects })).retired).toEqual([
      { id: 1, text: long },
    ]);
  });

  test('the suspects of a result that was shortened can be handed back', async () => {
    const r = createReplica();
    await r.add(NOTE);
    r.models.rule('ImageMagick', 'libvips', 'update', 0.5);
    const facts = [SWAP, ...Array.from({ length: 99 }, (_, n) => `${n} ${'é'.repeat(80)}`)];
    expect((await r.call('absorb', { facts, dry_run: true })).more).not.toContain('memory_review');
    const { decisions, more } = await r.call('absorb', { facts });
    expect(more).toContain('memory_review');
    const [{ memory_id, suspects }] = decisions;
    expect((await r.call('review', { memory_id, outdated: suspects })).retired).toEqual([
      { id: 1, text: RENDER },
    ]);
  });

  test('a suspect in a TODO is outdated, and the TODO stays open', async () => {
    const r = createReplica();
    await r.call('create_todo', { content: 'Move the thumbnails by May. Tell support first.' });
    r.models.rule('May', 'June', 'update', 0.5);
    const { settle } = await r.absorb('Move the thumbnails by June.', {
      metadata: { type: 'todo' },
    });
    await follow(r, settle);
    expect((await r.call('get', { memory_id: 1 })).memory).toMatchObject({
      metadata: { status: 'open' },
      outdated: [{ text: 'Move the thumbnails by May.' }],
    });
  });

  test.each([
    ['related', ['Alpha is on.']],
    ['update', ['Alpha is on.', 'Beta is on.']],
  ])('the verdict %s on one statement leaves the others as they stand', async (verdict, gone) => {
    const r = createReplica();
    await r.add('Alpha is on. Beta is on. Gamma is on. Delta is on.');
    r.models.rule('Gamma', 'went off', 'update', 0.5);
    r.models.rule('Beta', 'went off', 'contradiction');
    await r.absorb('Alpha, Beta and Gamma went off.');
    await r.call('review', { memory_id: 2, outdated: [{ id: 1, text: 'Alpha' }] });
    await r.call('review', { memory_id: 2, verdict });
    const { outdated } = (await r.call('get', { memory_id: 1 })).memory;
    expect(outdated.map(({ text }) => text)).toEqual(gone);
  });

  test('a verdict on a statement that was edited away does not retire the rest', async () => {
    const r = await changed(0.99, 'contradiction' as any);
    await r.call('update', { memory_id: 1, content: COLD });
    await expect(follow(r, r.decision.settle)).rejects.toThrow('#1 was edited');
    expect(await r.listed()).toEqual([1, 2]);
  });

  test('a contradiction ends when the statement that raised it is outdated', async () => {
    const r = await changed(0.99, 'contradiction' as any);
    await r.call('review', { memory_id: 1, outdated: [{ id: 2, text: 'libvips' }] });
    expect((await r.call('review')).total).toBe(0);
    expect(JSON.stringify(await r.call('list'))).not.toContain('contradicted_by');
  });

  test('a second contradiction in one note is a suspect', async () => {
    const r = createReplica();
    await r.add('Alpha is on. Beta is on. Mail is off.');
    r.models.rule('is on', 'are off', 'contradiction');
    expect(await r.absorb('Alpha and Beta are off.')).toMatchObject({
      doubts: [{ preview: 'Alpha is on.' }],
      suspects: [{ text: 'Beta is on.' }],
    });
  });

  test('what a fact may not replace is no suspect, however many it clashes with', async () => {
    const r = createReplica();
    for (const end of ['here', 'there', 'too'])
      await r.add(`Thumbnails use ImageMagick ${end}.`, { project: 'global' });
    r.models.rule('ImageMagick', 'libvips', 'update');
    const { doubts, suspects } = await r.absorb(SWAP);
    expect([doubts.length, suspects]).toEqual([2, undefined]);
  });

  test('the call advised for a repeat retires only the suspects that it shows', async () => {
    const r = createReplica();
    await r.add(NOTE);
    r.models.rule('cold', 'morning', 'update', 0.5);
    expect((await r.absorb(SWAP)).suspects).toEqual([{ id: 1, text: COLD }]);
    r.models.rule('ImageMagick in', 'libvips', 'update');
    r.models.rule('libvips', 'libvips', 'duplicate');
    const { settle } = await r.absorb('Thumbnails: swapped ImageMagick for libvips.');
    expect((await follow(r, settle)).retired).toEqual([{ id: 1, text: RENDER }]);
  });

  test('an undo gives a TODO the status that it had before it was closed', async () => {
    const r = createReplica();
    await r.add('Add an index.', { metadata: { type: 'todo', status: 'blocked' } });
    const { decision_id, closed } = await r.call('review', { outdated: [1] });
    await r.call('review', { undo: decision_id });
    expect([closed, (await r.call('get', { memory_id: 1 })).memory.metadata.status]).toEqual([
      [1],
      'blocked',
    ]);
  });

  test('a contradiction ends when a third note outdates its statement', async () => {
    const r = await changed(0.99, 'contradiction' as any);
    await r.absorb('Thumbnails come from the CDN now.', { supersedes: [{ id: 1, text: RENDER }] });
    expect((await r.call('review')).total).toBe(0);
    expect(JSON.stringify(await r.call('list'))).not.toContain('contradicted_by');
  });

  test.each([
    [RENDER, RENDER],
    ['imagemagick', RENDER],
    ['rendered by ImageMagick in the web', RENDER],
    ['Originals go to the cold  bucket', 'Originals go to the cold bucket'],
    ['Originals go to the col', COLD],
  ])('supersedes names a statement by "%s"', async (text, retired) => {
    const r = createReplica();
    await r.add(NOTE);
    expect(await r.absorb(SWAP, { supersedes: [{ id: 1, text }] })).toMatchObject({
      action: 'linked',
      retired: [{ id: 1, text: retired }],
    });
  });

  test('a quote meets its words however their accents are stored', async () => {
    const r = createReplica();
    const stored = 'The office is in Malmö.'.normalize('NFD');
    await r.add(`${stored} ${COLD}`);
    const { retired } = await r.absorb('We moved to Lund.', {
      supersedes: [{ id: 1, text: 'MALMÖ' }],
    });
    expect(retired).toEqual([{ id: 1, text: stored }]);
  });

  test.each([
    [{ memory_id: 2, outdated: [{ id: 1, text: 'GraphicsMagick' }] }, 'does not say'],
    [{ memory_id: 2, outdated: [{ id: 1, text: 'the' }] }, 'more than once'],
    [{ memory_id: 2, outdated: [1] }, 'Give its words'],
    [{ outdated: [{ id: 1, text: COLD }] }, 'memory_id: is required'],
    [{ memory_id: 1, outdated: [{ id: 1, text: COLD }] }, 'another memory'],
    [{ memory_id: 2, outdated: [{ id: 1, text: COLD }, { id: 9 }] }, 'no memory #9'],
    [{ memory_id: 2, verdict: 'update', outdated: [1] }, 'two calls'],
  ])('%j is refused, and changes nothing', async (args, message) => {
    const r = await changed(0.01);
    await expect(r.call('review', args)).rejects.toThrow(message);
    expect(await r.outdated()).toBeUndefined();
  });

  test('a fact that reports a TODO as done offers to close it', async () => {
    const r = createReplica();
    await r.call('create_todo', { content: 'Add an index on orders.customer_id.' });
    r.models.rule('', '', 'update');
    const { done, settle } = await r.absorb('Added the index on orders.customer_id.');
    expect(done).toEqual([{ id: 1, text: 'Add an index on orders.customer_id.' }]);
    expect((await follow(r, settle)).memory.metadata.status).toBe('closed');
  });

  test('the call advised for a global match works', async () => {
    const r = createReplica();
    await r.add(NOTE, { project: 'global' });
    r.models.rule('ImageMagick', 'libvips', 'update');
    expect(await follow(r, (await r.absorb(SWAP)).settle)).toMatchObject({ status: 'settled' });
  });
});

test('a repeat gives its tags to the match, until it is undone', async () => {
  const r = createReplica();
  await r.add(NOTE, { tags: ['images'] });
  const { decision_id } = await r.absorb(NOTE, { tags: ['storage'] });
  expect((await r.call('get', { memory_id: 1 })).memory.tags).toEqual(['images', 'storage']);
  await r.call('review', { undo: decision_id });
  expect((await r.call('get', { memory_id: 1 })).memory.tags).toEqual(['images']);
});
