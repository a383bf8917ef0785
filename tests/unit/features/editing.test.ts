import { describe, expect, it } from 'vitest';
import { withApp } from '../../support/person';

const NOTE = 'Carts live in Redis. Jobs run at 02:00. Logs are kept for a week.';

async function editing(tags: string[] = []) {
  const app = withApp();
  const id = await app.r.add(NOTE, { tags });
  const base = { ...app.ref(id), content: NOTE, tags, current: true };
  return {
    ...app,
    id,
    base,
    get: async (memory_id = id) => (await app.r.call('get', { memory_id })).memory,
  };
}

describe('an edit', () => {
  it('saves nothing over a text that an agent has changed, until it starts from that', async () => {
    const { r, person, id, base, get } = await editing();
    await r.call('update', { memory_id: id, content: 'Their text.' }, { agent: 'codex' });
    const mine = { content: 'My text.', tags: ['mine'] };
    const { conflict } = await person('app_edit', { base, ...mine });
    expect(conflict).toMatchObject({ id, content: 'Their text.', agent: 'codex' });
    expect(await get()).toMatchObject({ content: 'Their text.', tags: [] });

    await person('app_edit', { base: { ...base, content: conflict.content }, ...mine });
    expect(await get()).toMatchObject(mine);
  });

  it('keeps what an agent did to the parts that it leaves alone', async () => {
    const { r, person, id, base, get } = await editing(['a', 'b']);
    await r.call('update', { memory_id: id, content: 'Their text.', tags: ['b', 'theirs'] });
    await person('app_edit', { base, tags: ['a', 'mine'] });
    expect(await get()).toMatchObject({ content: 'Their text.', tags: ['theirs', 'mine'] });
  });

  it('is not hidden in a version that was replaced meanwhile', async () => {
    const { r, person, id, base, get } = await editing();
    const newer = await r.add('Nothing of that holds.');
    await r.call('link', { from_id: newer, to_id: id, edge_type: 'supersedes' });
    expect((await person('app_edit', { base, content: 'Mine.' })).conflict.id).toBe(newer);
    await r.call('delete', { memory_id: newer });
    await r.call('delete', { memory_id: id });
    await expect(person('app_edit', { base, content: 'Mine.' })).rejects.toThrow(
      'Restore it first',
    );
    await r.call('restore', { memory_id: id });
    expect((await get()).content).toBe(NOTE);
  });

  it('saves a TODO whole or not at all', async () => {
    const { r, person } = withApp();
    const todo = { type: 'todo', content: 'Rotate the keys.', project: 'demo' };
    const hundred = Array.from({ length: 100 }, (_, n) => `t${n}`);
    for (const tags of [['x'.repeat(101)], hundred])
      await expect(person('app_create', { ...todo, tags })).rejects.toThrow('up to 100');
    expect(await r.listed()).toEqual([]);
    const { id } = await person('app_create', { ...todo, tags: ['auth'] });
    expect((await r.call('get', { memory_id: id })).memory).toMatchObject({
      tags: ['todos', 'demo/todos', 'auth'],
      metadata: { type: 'todo', status: 'open', priority: 'medium' },
    });
  });

  it('removes the image that was meant, when an agent has changed the others', async () => {
    const { r, person, id, get } = await editing();
    const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ src: `https://example.com/${name}.png` }));
    await r.call('update', { memory_id: id, metadata: { images: [c, a, b] } });
    await person('app_remove_image', { memory_id: id, index: 0, ...a });
    expect(r.store.present.byNumber(id)!.metadata.images).toEqual([c, b]);
    await expect(person('app_remove_image', { memory_id: id, index: 0, ...a })).rejects.toThrow(
      'already',
    );
    expect((await get()).content).toBe(NOTE);
  });
});

describe('a draft', () => {
  it('keeps no secret, and does not outlive a purge', async () => {
    const { r, person, id, base } = await editing();
    const keep = (key: string, content: string, from?: object) =>
      person('app_keep_draft', { key, draft: { content, tagLine: '', base: from } });
    const kept = async (key: string) => (await person('app_draft', { key })).draft?.content;
    const other = r.store.present.byNumber(await r.add('Mira likes tea.'))!.uid;
    await keep(base.uid, 'The staging password is Tr0ub4dor&3x', base);
    await keep('new', 'Pasted: Logs are kept for a week.');
    await keep(other, 'Mira likes green tea.');
    expect(await kept(base.uid)).toBe('The staging password is [REDACTED]');
    expect(JSON.stringify(r.db.all('SELECT * FROM meta'))).not.toContain('Tr0ub4dor');

    await person('memory_purge', { memory_id: id });
    await keep(base.uid, 'Typed during the purge.', base);
    expect(await Promise.all([base.uid, 'new', other].map(kept))).toEqual([
      undefined,
      undefined,
      'Mira likes green tea.',
    ]);
  });
});

describe('a statement', () => {
  const quotes = [{ text: 'Jobs run at 02:00.', start: 21 }];

  it('is outdated by a new note, and one undo takes both back', async () => {
    const { r, person, id, ref, get } = await editing(['ops', 'rejected']);
    await r.call('update', { memory_id: id, content: `First of all. ${NOTE}` });
    const asked = { memory_id: ref(id), quotes };
    await expect(person('app_outdate', { ...asked, content: quotes[0]!.text })).rejects.toThrow(
      'other words',
    );
    const { by, decision } = await person('app_outdate', {
      ...asked,
      content: 'Jobs run at 04:00.',
    });
    expect((await get()).outdated).toEqual([{ text: quotes[0]!.text, replaced_by: by }]);
    expect(await get(by)).toMatchObject({ project: 'demo', tags: ['ops'] });

    await person('app_undo_decisions', { decisions: [decision] });
    expect((await get()).outdated).toBeUndefined();
    expect(await r.listed()).toEqual([id]);
  });

  it('is outdated by a stored memory that its project sees, and brought back', async () => {
    const { r, person, id, ref, get } = await editing();
    const foreign = await r.add('Jobs run at noon.', { project: 'other' });
    await expect(person('app_outdate', { memory_id: id, quotes, by: foreign })).rejects.toThrow(
      'does not see it',
    );
    const by = await r.add('Jobs run hourly.');
    await person('app_outdate', { memory_id: id, quotes, by });
    expect((await get()).outdated).toHaveLength(1);
    await person('memory_review', { holds: [{ id: ref(id), text: quotes[0]!.text }] });
    expect((await get()).outdated).toBeUndefined();

    await r.call('update', { memory_id: id, content: NOTE.replace('02:00', '05:00') });
    await expect(person('app_outdate', { memory_id: id, quotes, by })).rejects.toThrow(
      'edited meanwhile',
    );
  });
});

describe('review', () => {
  function reviewing() {
    const app = withApp();
    const ask = async (show = 'doubts') =>
      (await app.person('app_questions', { show, limit: 50 })).questions;
    const answer = (questions, answer: string) =>
      app.person('app_answer', {
        verdicts: questions.map(({ key, seen }) => ({ key, seen, answer })),
      });
    const dispute = (from_id: number, to_id: number) =>
      app.r.call('link', { from_id, to_id, edge_type: 'contradicts' });
    return { ...app, ask, answer, dispute };
  }

  it('shows the statement in doubt within its note', async () => {
    const { r, ask } = reviewing();
    await r.add(NOTE);
    r.models.rule('02:00', '04:00', 'contradiction');
    await r.absorb('Jobs run at 04:00.');
    expect(await ask()).toMatchObject([
      {
        older: {
          before: 'Carts live in Redis. ',
          words: 'Jobs run at 02:00.',
          after: ' Logs are kept for a week.',
        },
        newer: { before: '', words: 'Jobs run at 04:00.', after: '' },
      },
    ]);
  });

  it.each(['update', 'outdated', 'duplicate', 'related', 'new', 'merge'])(
    'settles many pairs as %s, and the timeline’s one undo brings all back',
    async (verdict) => {
      const { r, person, ask, answer, dispute } = reviewing();
      for (const text of ['Port 1.', 'Port 2.', 'Port 3.', 'Tea.', 'Coffee.']) await r.add(text);
      for (const [newer, older] of [
        [2, 1],
        [3, 2],
        [5, 4],
      ])
        await dispute(newer!, older!);
      const open = await ask();
      const { settled } = await answer(open, verdict);
      expect(settled.length).toBeGreaterThanOrEqual(2);
      if (verdict === 'update') expect(await r.listed()).toEqual([3, 5]);

      const [{ undo, others }] = (await person('app_timeline')).events;
      expect(others).toBe(settled.length - 1);
      await person(undo.tool, undo.args);
      expect(await r.listed()).toEqual([1, 2, 3, 4, 5]);
      expect(await ask()).toEqual(open);
    },
  );

  it('settles no pair that has changed since it was shown', async () => {
    const { r, ask, answer, dispute } = reviewing();
    await dispute(await r.add('Port 1.'), await r.add('Port 2.'));
    const open = await ask();
    await r.call('update', { memory_id: 1, content: 'Port 1, and never on Fridays.' });
    await expect(answer(open, 'update')).rejects.toThrow('changed meanwhile');
    expect(await r.listed()).toEqual([1, 2]);
  });

  it.each([
    ['demo', 'global', ['update', 'related', 'new']],
    ['global', 'demo', ['outdated', 'duplicate', 'related', 'new']],
  ])(
    'offers for a memory of %s and a later one of %s only what works',
    async (first, second, answers) => {
      const { r, person, ask, answer } = reviewing();
      for (const project of [first, second])
        await r.add('Commits are signed with a key.', { project });
      for (const verdict of answers) {
        const open = await ask('duplicates');
        expect(open).toMatchObject([{ answers }]);
        const { decisions } = await answer(open, verdict);
        expect(await ask('duplicates')).toEqual([]);
        await person('app_undo_decisions', { decisions });
      }
    },
  );
});

it('the timeline shows the change in a long text', async () => {
  const { r, person } = withApp();
  const lead = 'All is as it was before. '.repeat(60);
  await r.call('update', {
    memory_id: await r.add(`${lead}Port 1. ${lead}`),
    content: `${lead}Port 22. ${lead}`,
  });
  const [{ before, text }] = (await person('app_timeline')).events;
  expect(before).toMatch(/^….{40,70}Port 1\..{40,80} …$/);
  expect(text).toBe(before.replace('Port 1', 'Port 22'));
});

it('the timeline does not undo a memory’s creation across a later edit', async () => {
  const { r, person } = withApp();
  await r.add('Port 1.');
  await r.absorb('Mira likes tea.');
  const { events } = await person('app_timeline');
  const offered = () =>
    Promise.all(
      events.map(async ({ id }) => 'undo' in (await person('app_timeline', { id })).events[0]),
    );
  expect(await offered()).toEqual([true, true]);
  for (const memory_id of [1, 2]) await r.call('update', { memory_id, content: 'Something else.' });
  expect(await offered()).toEqual([false, false]);
});
