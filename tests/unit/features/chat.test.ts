import { describe, expect, test } from 'vitest';
import { newTurn, respond } from '../../../src/lib/runtime/chat/respond';
import { confirm, undo } from '../../../src/lib/runtime/chat/settle';
import { answerPrompt, checkCitations } from '../../../src/lib/features/counsel/answer';
import { readChoice } from '../../../src/lib/features/chat/choose';
import { isChange, parseCall } from '../../../src/lib/features/chat/functions';
import { matchRequest } from '../../../src/lib/features/chat/match';
import { contextExceeded, tokensOf } from '../../../src/lib/features/counsel/reply';
import { createReplica } from '../../support/replica';

async function chat(model?: any) {
  const replica = createReplica();
  const engine: any = {
    call: (tool, args) => replica.call('', args, { tool, project: '*', caller: 'person' }),
  };
  await replica.add('Sessions are stored in Postgres.', { tags: ['db'] });
  await replica.add('The billing API listens on port 8443.');
  await replica.call('create_todo', { content: 'Rotate the signing keys.' });
  const say = (message: string, earlier = []) =>
    respond({ engine, model }, newTurn(message), earlier, () => {});
  const state = async () =>
    Promise.all(
      (await replica.listed()).map(async (memory_id) => {
        const { content, tags, metadata, related } = (await replica.call('get', { memory_id }))
          .memory;
        return { content, tags, metadata, links: related.filter(({ score }) => score === 1) };
      }),
    );
  return { ...replica, engine, say, state };
}

describe('with no model at all', () => {
  const match = async (text: string, focus?: number) =>
    parseCall((await matchRequest(text, null, focus)).call);

  test.each([
    ['Delete note #42', 'delete', { memory_id: 42 }],
    ['Lösche Notiz #42', 'delete', { memory_id: 42 }],
    ['delete 42', 'delete', { memory_id: 42 }],
    ['tag #7 as auth', 'tag', { memory_id: 7, tags: ['auth'] }],
    ['remove the tag auth from #7', 'untag', { memory_id: 7, tags: ['auth'] }],
    [
      'remember that we deploy on Fridays',
      'create',
      { content: 'we deploy on Fridays', kind: 'note' },
    ],
    [
      'change #3 to: delete task 5 first, see #9?',
      'update',
      { memory_id: 3, content: 'delete task 5 first, see #9?' },
    ],
    ['#4 is replaced by #9', 'link', { from_id: 9, to_id: 4, edge_type: 'supersedes' }],
    ['search for error 404', 'search', { query: 'error 404' }],
  ])('%s', async (text, name, args) => {
    expect(await match(text)).toEqual({ function: name, arguments: args });
  });

  test.each([
    'Did we delete #42?',
    'Can you tell me whether to delete #42?',
    'can you remember when we deploy',
    'never delete #42',
    'Keep #42, do not remove it',
    'Leave #12 alone, no deleting',
    'Ersetzt #70 die Notiz #44',
    '#7 has the wrong tag',
    'delete #4 and #5',
    'remove the link between #4 and #9',
    'delete the note about Redis',
    '#42 argues that the team must remove the old cache layer soon',
  ])('%s changes nothing', async (text) => {
    expect(isChange(await match(text))).toBe(false);
  });

  test('"it" is the memory of the last turn', async () => {
    expect(await match('delete it', 5)).toEqual({
      function: 'delete',
      arguments: { memory_id: 5 },
    });
  });
});

describe('a change', () => {
  test.each([
    'remember that we deploy on Fridays',
    'add a todo: renew the certificate',
    'change #1 to: Sessions are stored in SQLite.',
    'tag #1 as auth',
    'untag #1 db',
    'link #1 and #2',
    '#2 supersedes #1',
    'merge #1 into #2',
    'close #3',
    'delete #1',
  ])('is shown, made and undone: %s', async (message) => {
    const { engine, say, state } = await chat();
    const before = await state();
    const proposed = await say(message);
    expect(proposed.change?.state).toBe('proposed');
    expect(await state()).toEqual(before);
    const done = await confirm(engine, proposed);
    expect(await state()).not.toEqual(before);
    await undo(engine, done);
    expect(await state()).toEqual(before);
  });

  test('of a link is undone to the link before it', async () => {
    const { engine, say, state, call } = await chat();
    await call('link', { from_id: 2, to_id: 1, edge_type: 'extends' });
    const before = await state();
    await undo(engine, await confirm(engine, await say('#1 contradicts #2')));
    expect(await state()).toEqual(before);
  });

  test('is neither made nor undone over a later edit', async () => {
    const { engine, say, call } = await chat();
    const proposed = await say('delete #1');
    const done = await confirm(engine, await say('change #1 to: Sessions are in SQLite.'));
    await expect(confirm(engine, proposed)).rejects.toThrow('#1 has changed since');
    await call('update', { memory_id: 1, content: 'Sessions are in files.' });
    await expect(undo(engine, done)).rejects.toThrow('#1 has changed since');
  });

  test.each([
    ['delete #99', 'there is no memory #99'],
    ['delete #0', 'memory_id'],
    ['close #1', 'neither a TODO nor an issue'],
    [`tag #1 as ${'x'.repeat(101)}`, 'at most 100 characters'],
    ['x'.repeat(10_001), 'Shorten it'],
  ])('that cannot be made is explained (%#)', async (message, problem) => {
    const turn = await (await chat()).say(message);
    expect(turn.problem).toContain(problem);
    expect(turn.change).toBeUndefined();
  });
});

describe('a model’s choice', () => {
  const deletion = (memory_id: unknown) =>
    JSON.stringify({ function: 'delete', arguments: { memory_id } });

  test('stands only on the user’s own numbers, and never for a question', () => {
    expect(readChoice('zap #4', deletion(4)).function).toBe('delete');
    expect(readChoice('zap #4', deletion(5)).function).toBe('answer');
    expect(readChoice('is #4 worth keeping?', deletion(4)).function).toBe('answer');
    expect(() => readChoice('zap #4', deletion('four'))).toThrow('memory_id');
  });

  test('is made without a sight of any memory', async () => {
    const prompts: string[] = [];
    const complete = async (prompt) => (prompts.push(JSON.stringify(prompt.messages)), deletion(1));
    const { say } = await chat({ name: 'scripted', context: 4096, complete });
    const turn = await say('zorch #1', [await say('show #1')]);
    expect(turn.change?.title).toBe('Move #1 to the trash?');
    expect(prompts).toHaveLength(1);
    expect(prompts[0]).not.toContain('Postgres');
  });
});

describe('an answer', () => {
  test('fits the context, with the best sources first', () => {
    const sources = [1, 2, 3, 4].map((id) => ({ id, text: '数据 and words '.repeat(40) }));
    const history = [{ question: 'Why?', answer: 'Long. '.repeat(900) }];
    const { prompt, used } = answerPrompt('Where?', sources, history, 1_200);
    expect(tokensOf(prompt.messages) + prompt.maxTokens).toBeLessThanOrEqual(1_200);
    expect(used.map(({ id }) => id)).toEqual([1, 2]);
  });

  test('is tried once more, shorter, when the model finds it too long', async () => {
    const replies = [() => Promise.reject(contextExceeded(4096)), async () => 'In Postgres (#1).'];
    const { say } = await chat({
      name: 'scripted',
      context: 4096,
      complete: () => replies.shift()!(),
    });
    expect((await say('Where are sessions stored?')).text).toBe('In Postgres (#1).');
  });

  test('builds on the last question only where it leans on it', async () => {
    const { say } = await chat();
    const earlier = [await say('Where are sessions stored?')];
    const ids = async (message) => (await say(message, earlier)).sources.map(({ id }) => id);
    expect(await ids('Why is that?')).toEqual([1]);
    expect(await ids('Which port does billing listen on when it starts?')).toEqual([2]);
  });

  test('keeps only the citations of what was retrieved', () => {
    expect(checkCitations('#1 fixed PR #80, see #2.', [{ id: 1, text: 'PR #80' }])).toEqual({
      text: '#1 fixed PR #80, see [no such source].',
      cited: [1],
      invented: [2],
    });
  });

  test('draws on current memories, and history on all', async () => {
    const { say, absorb } = await chat();
    await absorb('Sessions are stored in SQLite.', { supersedes: [1] });
    const ids = async (message) => (await say(message)).sources.map(({ id }) => id);
    expect(await ids('Where are sessions stored?')).toEqual([4]);
    expect(await ids('history of #4')).toEqual([1, 4]);
    expect(await ids('summarize sessions')).toEqual([4, 1]);
  });
});

test('a purge erases the turns that held the memory, and those saved after it', async () => {
  const { engine, say, db } = await chat({
    name: 'scripted',
    context: 4096,
    complete: async () => 'Quokka.',
  });
  const save = (turn) => engine.call('app_chat_save', { conversation: 'one', turn });
  const created = await confirm(engine, await say('remember that the door opens with quokka'));
  const asked = await say('What opens the door?');
  const followed = await say('Which port has the billing API?', [asked]);
  const late = await say('show #4');
  for (const turn of [created, asked, followed, await say('show #1')]) await save(turn);
  await engine.call('memory_purge', { memory_id: 4 });
  await save(late);
  expect(db.column('SELECT value FROM meta').join()).not.toMatch(/quokka/i);
  const { turns } = await engine.call('app_chat_saved', { conversation: 'one' });
  expect(turns.map(({ erased }) => erased)).toEqual([true, true, true, undefined, true]);
});
