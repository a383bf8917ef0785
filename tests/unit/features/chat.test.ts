import { describe, expect, test } from 'vitest';
import { newTurn, respond } from '../../../src/lib/runtime/chat/respond';
import { confirm, undo } from '../../../src/lib/runtime/chat/settle';
import { answerPrompt, checkCitations } from '../../../src/lib/features/counsel/answer';
import { readChoice } from '../../../src/lib/features/chat/choose';
import { routeMessage } from '../../../src/lib/features/chat/turn';
import { APP } from '../../../src/lib/shared/calls';
import { MemoraError } from '../../../src/lib/shared/errors';
import { contextExceeded, tokensOf } from '../../../src/lib/features/counsel/reply';
import { createReplica } from '../../support/replica';

async function chat(model?: any) {
  const replica = createReplica();
  const engine: any = {
    call: (tool, args) => replica.call('', args, { tool, project: '*', ...APP }),
  };
  await replica.add('Sessions are stored in Postgres.', { tags: ['db'] });
  await replica.add('The billing API listens on port 8443.');
  await replica.call('create_todo', { content: 'Rotate the signing keys.' });
  const say = (message: string, earlier = [], chosen?: any) =>
    respond({ engine, model }, newTurn(message), earlier, () => {}, chosen);
  const state = async () =>
    Promise.all(
      (await replica.listed()).map(async (memory_id) => {
        const { related } = (await replica.call('get', { memory_id })).memory;
        const { content, tags, metadata, pinned, project } =
          replica.store.present.require(memory_id);
        const links = related.filter(({ score }) => score === 1);
        return { content, tags, metadata, pinned, project, links };
      }),
    );
  return { ...replica, engine, say, state };
}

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
    'in #2 change 8443 to 9443',
    'add to #1: They expire after a day.',
    'pin #1',
    'move #1 to global',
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

  test.each([
    ['Runs at 03:00, not 103:00.', 'in #4 change 03:00 to 04:00', 'Runs at 04:00, not 103:00.'],
    ['İzmir uses Redis.', 'replace redis with "$& Valkey" in #4', 'İzmir uses $& Valkey.'],
    ['It is very slow.', 'remove the word "very" from #4', 'It is slow.'],
    ['Use pnpm', 'add to #4: Never use npm.', 'Use pnpm. Never use npm.'],
    ['- a\n- b', 'append to #4: Both hold.', '- a\n- b\n\nBoth hold.'],
  ])('to a part of %j leaves the rest: %s', async (before, message, after) => {
    const { engine, say, add, call } = await chat();
    await add(before);
    await confirm(engine, await say(message));
    expect((await call('get', { memory_id: 4 })).memory.content).toBe(after);
  });

  test('to a part that is there twice asks for more words', async () => {
    const { say, add } = await chat();
    await add('Backups start at 03:00, and reports at 03:00.');
    expect((await say('in #4 change 03:00 to 04:00')).problem).toContain('“03:00” 2 times');
    const { change } = await say('in #4 change "reports at 03:00" to "reports at 04:00"');
    expect(change?.diff?.after).toBe('Backups start at 03:00, and reports at 04:00.');
  });

  test('names its memories by uid, and says what a deletion brings back', async () => {
    const { say, store, absorb } = await chat();
    await absorb('Sessions are stored in SQLite.', { supersedes: [1] });
    const { change } = await say('delete #4');
    expect(change?.step.args).toEqual({ memory_id: { uid: store.present.require(4).uid } });
    expect(change?.title).toContain('makes #1 current again');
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
    ['delete #99', 'no memory #99'],
    ['delete #0', 'could not make that out'],
    ['close #1', 'neither a TODO nor an issue'],
    [`tag #1 as ${'x'.repeat(101)}`, 'could not make that out'],
    ['in #2 change 443 to 80', '#2 does not contain “443”'],
    ['in #1 change Postgres to Postgres', '#1 says that already'],
    ['move #1 to the project nowhere', 'There is no project "nowhere"'],
    ['unpin #1', '#1 is not pinned'],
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

  test('stands only on the user’s own numbers, and never for a question', async () => {
    expect(readChoice('zap #4', deletion(4)).function).toBe('delete');
    expect(readChoice('zap #4', deletion(5)).function).toBe('answer');
    expect(await routeMessage('is #4 worth keeping?', undefined, deletion(4))).toMatchObject({
      call: { function: 'answer' },
      choices: [],
    });
    expect(() => readChoice('zap #4', deletion('four'))).toThrow('memory_id');
  });

  test('is made without a sight of any memory, and is only offered', async () => {
    const prompts: string[] = [];
    const complete = async (prompt) => (prompts.push(JSON.stringify(prompt.messages)), deletion(1));
    const { say } = await chat({ name: 'scripted', context: 4096, complete });
    const turn = await say('#1 looks odd', [await say('show #1')]);
    expect(turn.change).toBeUndefined();
    const [offered, plain] = turn.choices!;
    expect([offered.label, plain.label]).toEqual(['Move #1 to the trash', 'Take it as a question']);
    expect((await say(turn.message, [], offered.call)).change?.title).toBe('Move #1 to the trash?');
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

  test('waits only once for an endpoint that is silent, and still shows what matches', async () => {
    let asked = 0;
    const complete = async () => {
      asked++;
      throw new MemoraError('endpoint_silent', 'It sent nothing.');
    };
    const turn = await (await chat({ name: 'scripted', context: 4096, complete })).say('sessions');
    expect([asked, turn.sources[0].id]).toEqual([1, 1]);
    expect(turn.notices[0]).toContain('It sent nothing.');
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
