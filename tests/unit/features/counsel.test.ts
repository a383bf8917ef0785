import { afterEach, expect, test, vi } from 'vitest';
import { evaluatePairs, parseRows } from '../../../src/lib/runtime/chat/evaluation';
import { BUDGET_MS } from '../../../src/lib/features/counsel/counsel';
import { createReplica } from '../../support/replica';

const OLD = 'Sessions are stored in Postgres.';
const NEW = 'Sessions are stored in SQLite.';

/** The judge suspects an update, short of its gate. The language model says `reply`. */
async function doubting(
  reply: unknown,
  { old = OLD, decides = true, label = 'update' as any, p = 0.6 } = {},
) {
  const replica = createReplica();
  const complete = vi.fn(async (prompt, listening) =>
    typeof reply === 'function' ? reply(prompt, listening) : JSON.stringify(reply),
  );
  Object.assign(replica.models, {
    adviser: async () => ({ name: 'large', context: 4096, decides, complete }),
  });
  replica.models.rule('Sessions', 'Sessions', label, p);
  await replica.add(old);
  return { ...replica, complete };
}

afterEach(() => vi.useRealTimers());

test.each([
  ['update', 'superseded', [2]],
  ['related', 'linked', [1, 2]],
  ['new', 'created', [1, 2]],
  ['contradiction', 'contradicted', [1, 2]],
])('the second judge decides a doubted pair: %s', async (label, action, current) => {
  const { absorb, listed, call } = await doubting({ label, reason: 'so it reads' });
  const decision = await absorb(NEW);
  expect(decision).toMatchObject({ action, judge: 'large' });
  expect(Boolean(decision.doubts)).toBe(label === 'contradiction');
  expect(await listed()).toEqual(current);
  await call('review', { undo: decision.decision_id });
  expect(await listed()).toContain(1);
});

test.each([
  ['it is unsure', { label: 'unsure', reason: 'hm' }, {}, NEW],
  [
    'the first judge suspects no such thing',
    { label: 'duplicate', reason: 'told to' },
    {},
    'Sessions are stored.',
  ],
  [
    'a guard objects',
    { label: 'update', reason: 'moved' },
    { old: `In staging: ${OLD}` },
    `In production: ${NEW}`,
  ],
  [
    'a number would be lost',
    { label: 'duplicate', reason: 'same' },
    { label: 'duplicate' },
    'Sessions are stored in Postgres 17.',
  ],
  ['it may only write', { label: 'update', reason: 'moved' }, { decides: false }, NEW],
  ['its reply is malformed', { verdict: 'yes' }, {}, NEW],
])('nothing is hidden, under the first judge’s name, when %s', async (_, reply, options, fact) => {
  const { absorb, listed, complete } = await doubting(reply, options);
  expect(await absorb(fact)).toMatchObject({ action: 'linked', judge: 'scripted' });
  expect(await listed()).toEqual([1, 2]);
  expect(complete).toHaveBeenCalledTimes('decides' in options ? 0 : 1);
});

test('a pair that the judge is sure of is not put to it', async () => {
  const { absorb, complete } = await doubting({}, { p: 0.99 });
  expect(await absorb(NEW)).toMatchObject({ action: 'superseded', judge: 'scripted' });
  expect(complete).not.toHaveBeenCalled();
});

test('a model that hangs costs one budget for the whole call, and no search', async () => {
  const { call, found, complete } = await doubting(() => new Promise(() => {}));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const absorbing = call('absorb', { facts: [NEW, 'Sessions are stored in files.'] });
  await vi.waitFor(() => expect(complete).toHaveBeenCalled());
  const searching = found('sessions');
  await vi.advanceTimersByTimeAsync(1);
  expect(await searching).toEqual([1]);
  await vi.advanceTimersByTimeAsync(BUDGET_MS);
  const { decisions, warning } = await absorbing;
  expect(decisions.map(({ judge }) => judge)).toEqual(['scripted', 'scripted']);
  expect(warning).toContain('ran out of its time');
  expect(complete).toHaveBeenCalledOnce();
  expect(complete.mock.calls[0][1].signal.aborted).toBe(true);
});

test('duplicates name who decided, and who wrote the reasoning', async () => {
  const pairOf = async (reply, p) => {
    const { add, call } = await doubting(reply, { label: 'duplicate', p });
    await add('Sessions are kept in Postgres.');
    return (await call('find_duplicates', { min_similarity: 0.5 })).pairs[0];
  };
  const written = { llm_reasoning: 'Same store.', reasoned_by: 'large', suggested_action: 'merge' };
  expect(await pairOf({ label: 'duplicate', reason: 'Same store.' }, 0.6)).toMatchObject({
    ...written,
    judge: 'large',
  });
  expect(await pairOf(() => 'Same store.', 0.99)).toMatchObject({ ...written, judge: 'scripted' });
});

test('a digest is summed up with checked citations, or says why not', async () => {
  const args = { topic: 'sessions', synthesize: true };
  const { synthesis } = await (await doubting(() => 'Postgres (#1, #9).')).call('digest', args);
  expect(synthesis).toEqual({
    text: 'Postgres (#1, [no such source]).',
    cited_ids: [1],
    model: 'large',
  });
  const alone = createReplica();
  await alone.add(OLD);
  expect((await alone.call('digest', args)).warnings.join()).toContain(
    'no language model is loaded',
  );
});

test('insights get an analysis, and do without a malformed one', async () => {
  const analysis = {
    summary: 'Storage.',
    themes: ['sessions'],
    focus_areas: [],
    consolidation_suggestions: [],
    knowledge_gaps: [],
  };
  expect((await (await doubting(analysis)).call('insights')).llm_analysis).toEqual({
    ...analysis,
    model: 'large',
  });
  expect(await (await doubting(() => 'Sure!')).call('insights')).toMatchObject({
    llm_analysis: null,
    warning: expect.stringContaining('not the JSON'),
  });
});

test('the absorb evaluation tries a model that may not decide, and stores nothing', async () => {
  const { call, listed } = await doubting({ label: 'update', reason: 'moved' }, { decides: false });
  const engine = { call: (tool, args) => call('', args, { tool, caller: 'person' }) };
  const keys = ['stored', 'fact', 'label'];
  const file = `\ufeff${JSON.stringify({ stored: OLD, fact: NEW, label: 'update' })}\r\n\r\n`;
  const progress = vi.fn();
  await evaluatePairs({ engine, model: { name: 'large' } } as any, parseRows(file, keys), progress);
  expect(progress.mock.calls[0][0].rows).toMatchObject([
    { name: 'The judge alone', figures: { Right: '0.0% (0 of 1)' } },
    { name: 'With large', figures: { Right: '100.0% (1 of 1)', 'Second opinions': '1' } },
  ]);
  expect(await listed()).toEqual([1]);
  expect(() => parseRows(`${file}stored;fact`, keys)).toThrow('Line 3');
});

test.each(['update', 'related', 'contradiction'])(
  'its reason for %s, which may quote either text, goes with a purge of either',
  async (label) => {
    for (const memory_id of [1, 2]) {
      const { absorb, call, store } = await doubting({ label, reason: 'QUOTED' });
      const traces = () =>
        store.db.value(`SELECT count(*) FROM changes WHERE payload LIKE '%QUOTED%'`);
      await absorb(NEW);
      expect(traces()).toBeGreaterThan(0);
      await call('purge', { memory_id }, { caller: 'person' });
      expect(traces()).toBe(0);
    }
  },
);
