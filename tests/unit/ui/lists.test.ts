import { beforeEach, expect, test } from 'vitest';
import { matchesAmong } from '../../../src/lib/search/matches';
import { APP } from '../../../src/lib/shared/calls';
import { keptStill } from '../../../src/lib/ui/list/rows';
import { createReplica } from '../../support/replica';

let r: ReturnType<typeof createReplica>;
beforeEach(() => void (r = createReplica()));

const app = (tool: string, args = {}) => r.call('', args, { tool, project: '*', ...APP });
const listed = async (args: object) => (await app('app_list', args)).cards.map(({ id }) => id);

test('lists show and filter by kind, pin, source, branch and anchor', async () => {
  await r.add('Use pnpm.', { kind: 'rule', metadata: { rule_file: 'AGENTS.md', source_line: 7 } });
  await r.add('Tea is at four.', { metadata: { source: 'notes.md', source_line: 2 } });
  await r.add('The sky is blue.', { metadata: { source: 'manual' } });
  const content = 'backOff in src/net/retry.ts doubles the wait.';
  const { uid } = r.store.present.byNumber(await r.add(content))!;
  await app('memory_pin', { memory_id: 3 });
  r.store.log.write({ request: 'met', tool: 'test' }, (tx) => {
    const anchors = [{ name: 'backOff', path: 'src/net/retry.ts', symbol: 'backOff' }];
    tx.anchor(uid, content, { marks: [], anchors });
    tx.set(uid, 'branch', {
      branch: 'retry',
      commit: 'a',
      own: true,
      at: 0,
      worktree: 'w',
      marks: [],
    });
  });

  expect((await app('app_list')).cards).toMatchObject([
    { branch: 'retry', anchors: [{ path: 'src/net/retry.ts', symbol: 'backOff' }] },
    { pinned: true },
    { source: { file: 'notes.md', line: 2 } },
    { note: 'rule', source: { file: 'AGENTS.md', line: 7 } },
  ]);
  for (const [filter, ids] of [
    [{ note: 'rule' }, [3, 1]],
    [{ pinned: true }, [3]],
    [{ source: '*' }, [2, 1]],
    [{ source: 'AGENTS.md' }, [1]],
    [{ source: 'manual' }, []],
    [{ branch: '*' }, [4]],
    [{ branch: 'main' }, []],
    ...['*', 'backOff', 'src/net/retry.ts', 'src/net', 'src/'].map((anchor) => [{ anchor }, [4]]),
    [{ anchor: 'src/ne' }, []],
    [{ ids: [2, 4], source: '*' }, [2]],
    [{ ids: [] }, []],
    [{ query: 'the wait', branch: 'retry' }, [4]],
  ] as [object, number[]][])
    expect(await listed(filter), JSON.stringify(filter)).toEqual(ids);
  expect(await app('app_facets')).toEqual({
    branch: [{ name: 'retry', count: 1 }],
    source: ['AGENTS.md', 'notes.md'].map((name) => ({ name, count: 1 })),
    anchor: [{ name: 'src/net/retry.ts', count: 1 }],
  });
});

test('a number finds its memory however it stands, and then the texts that name it', async () => {
  for (const text of ['Builds run on arm.', 'Builds run on x86.', 'See #1 for the runner.'])
    await r.add(text);
  await r.call('link', { from_id: 2, to_id: 1, edge_type: 'supersedes' });
  expect(await listed({ query: '#1' })).toEqual([1, 3]);
  await r.call('delete', { memory_id: 2 });
  expect(await listed({ query: '#2' })).toEqual([2]);
  expect(await listed({ query: '#2', state: 'trash' })).toEqual([2]);
  expect(await listed({ query: '#1', state: 'trash' })).toEqual([]);
  expect(await listed({ query: '#99' })).toEqual([]);
});

test('a hit must be nearer than chance, and nearer than noise for a query that is like noise', () => {
  const hit = { textId: 1, score: 1, exact: 0, dated: false, similarity: 0.25, share: 0 };
  const matches = (more: object, texts: number, noise: number) =>
    matchesAmong([{ ...hit, ...more }], texts, noise).length === 1;
  expect([matches({}, 50, 0.1), matches({}, 5_000, 0.1), matches({}, 50, 0.5)]).toEqual([
    true,
    false,
    false,
  ]);
  for (const more of [{ share: 0.3 }, { exact: 1 }, { dated: true }, { similarity: 0.6 }])
    expect(matches(more, 5_000, 0.5)).toBe(true);
});

test('held rows keep their places: arrivals wait, and only the end grows', () => {
  const held = (before: string, after: string, more: boolean) => {
    const cards = (uids: string) => [...uids].map((uid) => ({ uid }) as any);
    const rows = cards(before).map((card) => ({ card }));
    const kept = keptStill(rows, { cards: cards(after), more });
    return [kept.rows.map(({ card, gone }) => (gone ? '-' : card.uid)).join(''), kept.waiting];
  };
  expect(held('abcd', 'xacd', false)).toEqual(['a-cd', 1]);
  expect(held('abcd', 'xyab', true)).toEqual(['abcd', 2]);
  expect(held('abcd', 'baxcde', true)).toEqual(['abcde', 1]);
  expect(held('ab', '', false)).toEqual(['--', 0]);
});
