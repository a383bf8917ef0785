import { describe, expect, test } from 'vitest';
import { describeChange } from '../../../src/lib/text/differences';
import { languageOf } from '../../../src/lib/text/language';
import { createReplica } from '../../support/replica';

const OLD = 'The API listens on port 7010';
const NEW = 'The API now listens on port 7011';

async function judgedAs(
  label,
  confidence = 0.99,
  { stored = OLD, fact = NEW, storedArgs = {} } = {},
) {
  const r = createReplica();
  await r.add(stored, storedArgs);
  r.models.rule('', '', label, confidence);
  return { ...r, decision: await r.absorb(fact) };
}

describe('the five outcomes', () => {
  test('an update supersedes, and says what changed', async () => {
    const r = await judgedAs('update');
    expect(r.decision).toMatchObject({
      action: 'superseded',
      memory_id: 2,
      target_id: 1,
      reason: 'port 7010 → 7011',
      judge: 'scripted',
    });
    expect(await r.listed()).toEqual([2]);
  });

  test('a duplicate stores nothing', async () => {
    const r = await judgedAs('duplicate', 0.99, { fact: 'API port: 7010' });
    expect(r.decision).toMatchObject({ action: 'skipped', match_id: 1 });
    expect(await r.listed({ follow: 'all' })).toEqual([1]);
  });

  test('a contradiction keeps both, flagged', async () => {
    const r = await judgedAs('contradiction');
    expect(r.decision).toMatchObject({ action: 'contradicted', target_id: 1 });
    expect((await r.call('list')).memories).toMatchObject([
      { contradicted_by: [{ id: 1 }] },
      { contradicted_by: [{ id: 2 }] },
    ]);
    expect((await r.call('review')).items).toMatchObject([{ kind: 'contradiction' }]);
  });

  test('a related fact is linked, and a new one is not', async () => {
    expect((await judgedAs('related')).decision).toMatchObject({ action: 'linked', target_id: 1 });
    const { decision } = await judgedAs('new');
    expect(decision.action).toBe('created');
    expect(decision).not.toHaveProperty('doubts');
  });

  test('facts of one call meet each other, in order, and a dry run foretells that without writing', async () => {
    const r = createReplica();
    r.models.rule('7010', '7011', 'update');
    const facts = [OLD, NEW, `${NEW.toUpperCase()}.`, 'no'];
    const dry = await r.call('absorb', { facts, dry_run: true });
    expect(dry.decisions.map(({ action }) => action)).toEqual([
      'create',
      'supersede',
      'skipped',
      'skipped',
    ]);
    expect(r.db.value('SELECT count(*) FROM batches')).toBe(0);
    const real = await r.call('absorb', { facts });
    expect(real.decisions.map(({ action }) => action)).toEqual([
      'created',
      'superseded',
      'skipped',
      'skipped',
    ]);
    expect(real).toMatchObject({
      created: 1,
      superseded: 1,
      skipped: 2,
      linked: 0,
      contradicted: 0,
    });
  });

  test('a text that was deleted or superseded can be absorbed again', async () => {
    const r = await judgedAs('update');
    await r.call('delete', { memory_id: 2 });
    r.models.rule('', '', 'new');
    expect((await r.absorb(NEW)).action).toBe('created');
  });
});

describe('a confident judge is still not obeyed', () => {
  const long = `${'Background prose that goes on. '.repeat(60)}\n\n${OLD}.`;
  test.each([
    ['duplicate', { fact: 'The API listens on port 7011' }, 'only the new fact says 7011', []],
    ['duplicate', { fact: `${OLD} behind Caddy` }, 'only the new fact says Caddy', []],
    ['duplicate', { fact: OLD, storedArgs: { project: 'global' } }, 'global', []],
    ['extension', { fact: 'The API listens on a port behind Caddy' }, '', []],
    [
      'update',
      { stored: 'Staging API port: 7010', fact: 'Production API port is now 7011' },
      'only the older one speaks of Staging',
      ['suspects'],
    ],
    ['update', { fact: 'Maybe move the API to port 7011' }, 'proposal', ['suspects']],
    ['update', { stored: 'We tried port 7010 but it was blocked' }, 'rejection', ['suspects']],
    ['update', { storedArgs: { project: 'global' } }, 'global', ['doubts']],
    ['update', { storedArgs: { metadata: { type: 'todo' } } }, '', ['done']],
    [
      'update',
      { stored: 'API слушает порт 7010', fact: 'API теперь слушает порт 7011' },
      'language (ru)',
      ['suspects'],
    ],
    ['contradiction', { stored: 'API слушает порт 7010', fact: 'API слушает порт 7011' }, '', []],
  ])('%s, case %#', async (label, texts, why, lists) => {
    const r = await judgedAs(label, 0.99, texts);
    expect(r.decision).toMatchObject({ action: 'linked', reason: expect.stringContaining(why) });
    expect(['suspects', 'doubts', 'done'].filter((list) => r.decision[list])).toEqual(lists);
    expect(await r.listed()).toEqual([1, 2]);
  });

  test.each([
    ['Format: `poetry run ruff format .`', 'Lint: `poetry run ruff check .`', 'linked'],
    ['GET /api/books returns the books', 'POST /api/books adds a book', 'linked'],
    ['POST /api/books adds a book', 'DELETE /api/books/:id removes a book', 'linked'],
    ['PR 311 was merged', 'PR 312 was merged', 'linked'],
    ['Build 301 failed on the arm runner', 'Build 302 failed on the arm runner', 'linked'],
    ['`--force` overwrites the file', '`--keep` leaves the file', 'linked'],
    ['src/mail.ts holds the templates', 'src/pdf.ts holds the templates', 'linked'],
    ['SHOP-12 is assigned to Mira', 'SHOP-14 is assigned to Jon', 'linked'],
    ['Lint: `eslint .`', 'Lint: `biome check`', 'contradicted'],
    ['Run `npm test` before a push', 'Run `make test` before a push', 'contradicted'],
    ['SHOP-12 is assigned to Mira', 'SHOP-12 is assigned to Jon', 'contradicted'],
    ['The entry point is src/main.ts', 'The entry point is src/index.ts', 'contradicted'],
    ['Node 18 is required', 'Node 20 is required', 'contradicted'],
  ])('what seems to contradict "%s" as "%s" is %s', async (stored, fact, action) => {
    const { decision } = await judgedAs('contradiction', 0.99, { stored, fact });
    expect(decision.action).toBe(action);
    expect(decision).not.toHaveProperty('suspects');
  });

  // The clock stands in March 2026.
  test.each([
    ['We use pnpm.', 'In 2021 we switched to Yarn.', 'linked', false],
    ['In 2024 we switched to pnpm.', 'In 2021 we switched to Yarn.', 'linked', false],
    ['2025-06-10: switched to pnpm.', '2025-02-01: switched to Yarn.', 'linked', false],
    ['We use pnpm.', 'On 2025-11-03 we switched to Yarn.', 'linked', true],
    ['In 2021 we switched to pnpm.', 'In 2024 we switched to Yarn.', 'superseded', false],
    ['We use pnpm.', 'On 2026-02-27 we switched to Yarn.', 'superseded', false],
  ])('"%s", then "%s": %s', async (stored, fact, action, suspected) => {
    const { decision } = await judgedAs('update', 0.99, { stored, fact });
    expect(decision.action).toBe(action);
    expect(['suspects' in decision, 'doubts' in decision]).toEqual([suspected, false]);
  });

  test.each([
    [`Recalled from memory #1: ${OLD}. (saved by claude-code, 2 days ago)`, 'skipped'],
    [`#1 (2026-03-01) ${OLD}`, 'skipped'],
    [`From memory #1: ${OLD}, and on 7011`, 'linked'],
  ])('the echo "%s" is %s', async (fact, action) => {
    expect((await judgedAs('duplicate', 0.99, { fact })).decision.action).toBe(action);
  });

  test.each([
    ['Tokens expire after 15 minutes', 'Tokens are good for 900 s', 'skipped'],
    ['Tokens expire after 15 minutes', 'Tokens expire after 15 s', 'linked'],
    ['Tokens expire after 15 minutes', 'Tokens expire after an hour', 'linked'],
    ['The pool has twenty-five slots', 'Pool size: 25', 'skipped'],
    ['Das Limit liegt bei 5.000 Zeilen', 'Höchstens fünftausend Zeilen', 'skipped'],
    ['Uploads stop at 2 GB', 'Uploads stop at 2048 MB', 'skipped'],
    ['Use git branch -d to clean up', 'Use git branch -D to clean up', 'linked'],
    ['We pin version 1.2.3', 'We pin version 1.2.4', 'linked'],
  ])('a duplicate of "%s" that reads "%s" is %s', async (stored, fact, action) => {
    expect((await judgedAs('duplicate', 0.99, { stored, fact })).decision.action).toBe(action);
  });

  test('a long memory is judged by its matching passage', async () => {
    const r = createReplica();
    await r.add(long);
    r.models.rule('7010', '7011', 'update');
    expect((await r.absorb(NEW)).retired).toEqual([{ id: 1, text: `${OLD}.` }]);
    expect(r.models.judged.at(-1).stored).toContain(OLD);
    expect(r.models.judged.at(-1).stored.length).toBeLessThan(400);
  });

  test('equal texts are skipped in any language and at any length', async () => {
    const r = createReplica();
    for (const fact of ['会话存储在 Redis 中。', long]) {
      await r.absorb(fact);
      expect(await r.absorb(` ${fact.replace(' ', '  ')}`)).toMatchObject({
        action: 'skipped',
        judge: 'exact',
      });
    }
  });

  test('another project is never compared', async () => {
    const r = await judgedAs('update', 0.99, { storedArgs: { project: 'other' } });
    expect(r.decision.action).toBe('created');
    await expect(r.absorb('Port 9 now', { supersedes: 1 })).rejects.toThrow(
      'belongs to project "other"',
    );
  });
});

describe('doubts', () => {
  test('both stay, the newer comes first, and the older is marked', async () => {
    const r = await judgedAs('contradiction', 0.8);
    expect(r.decision.doubts).toEqual([
      { id: 1, preview: OLD, suspected: 'contradiction', confidence: 0.8 },
    ]);
    expect(r.decision.settle).toContain('memory_review {memory_id:2,match_id:1,verdict:"update"}');
    const { results } = await r.call('hybrid_search', { query: '7010' });
    expect(results.map(({ memory }) => memory.id)).toEqual([2, 1]);
    expect(results[1].memory.contradicted_by).toEqual([{ id: 2, preview: NEW }]);
  });

  test.each([
    ['update', [2]],
    ['outdated', [1]],
    ['duplicate', [1]],
    ['related', [1, 2]],
    ['new', [1, 2]],
  ])('the verdict %s settles one, and an undo opens it again', async (verdict, current) => {
    const r = await judgedAs('contradiction');
    const { decision_id } = await r.call('review', { memory_id: 2, verdict });
    expect(await r.listed()).toEqual(current);
    expect((await r.call('review')).total).toBe(0);
    await r.call('review', { undo: decision_id });
    expect(await r.listed()).toEqual([1, 2]);
    expect((await r.call('review')).items).toMatchObject([
      { kind: 'contradiction', memory_id: 2, match_id: 1 },
    ]);
  });

  test('a skipped fact that would have replaced another leaves the suspect with its match', async () => {
    const r = createReplica();
    for (const text of [OLD, 'API port: 7011']) await r.add(text);
    r.models.rule('7010', '', 'update');
    r.models.rule('7011', '', 'duplicate');
    expect(await r.absorb(NEW)).toMatchObject({ action: 'skipped', suspects: [{ id: 1 }] });
    await r.call('review', { outdated: [{ id: 1 }] });
    expect(await r.listed()).toEqual([2]);
  });

  test('a doubt passes to the version that replaces its holder', async () => {
    const r = await judgedAs('contradiction');
    await r.absorb('Port 7012 it is', { supersedes: [2] });
    expect((await r.call('review')).items).toMatchObject([{ memory_id: 3, match_id: 1 }]);
  });
});

describe('undo', () => {
  test('of a supersession makes both current', async () => {
    const r = await judgedAs('update');
    await r.call('review', { undo: r.decision.decision_id });
    expect(await r.listed()).toEqual([1, 2]);
    await expect(r.call('review', { undo: r.decision.decision_id })).rejects.toThrow(
      'undone already',
    );
  });

  test('of a skip stores the fact', async () => {
    const r = await judgedAs('duplicate', 0.99, { fact: 'API port: 7010' });
    const [{ decision_id, fact }] = (await r.call('review', { decisions: true })).decisions;
    expect(fact).toBe('API port: 7010');
    const { memory_id } = await r.call('review', { undo: decision_id });
    expect((await r.call('get', { memory_id })).memory.content).toBe('API port: 7010');
  });
});

describe('at the same time', () => {
  test('eight agents with one fact make one memory', async () => {
    const r = createReplica();
    const decisions = await Promise.all(Array.from({ length: 8 }, () => r.absorb(OLD)));
    expect(decisions.filter(({ action }) => action === 'created')).toHaveLength(1);
  });

  test('two updates do not fork a chain', async () => {
    const r = createReplica();
    await r.add(OLD);
    r.models.rule('', '', 'update');
    await Promise.all([r.absorb(NEW), r.absorb('The API now listens on port 7012')]);
    expect(await r.listed()).toEqual([3]);
  });

  test('a memory that is edited while the judge thinks is judged again', async () => {
    const r = createReplica();
    await r.add(OLD);
    r.models.rule('7010', '', 'update');
    r.models.meanwhile = () =>
      r.call('update', { memory_id: 1, content: 'The API needs a client certificate' });
    expect((await r.absorb(NEW)).action).toBe('created');
  });
});

describe('without models', () => {
  test('facts are stored and found by keyword, and judged when the models come', async () => {
    const r = createReplica();
    r.models.available = false;
    r.models.rule('7010', '7011', 'update');
    r.models.rule('now', 'API port', 'duplicate');
    const result = await r.call('absorb', { facts: [OLD, NEW, 'API port: 7011'] });
    expect(result).toMatchObject({
      created: 3,
      warning: expect.stringContaining('still downloading (40%)'),
    });
    expect(await r.call('semantic_search', { query: '7010' })).toMatchObject({
      count: 1,
      warning: expect.stringContaining('Keyword search only'),
    });
    expect(await r.call('stats')).toMatchObject({ ready: false, pending: 3 });

    r.models.available = true;
    await r.memora.catchUp();
    expect(await r.call('stats')).toMatchObject({ ready: true, pending: 0 });
    expect(await r.listed()).toEqual([2]);
    expect((await r.call('get', { memory_id: 3 })).memory.id).toBe(2);
  });

  test('a model that fails in the middle of a call costs no fact', async () => {
    const r = createReplica();
    await r.add(OLD);
    r.models.meanwhile = () => Promise.reject(new Error('out of memory'));
    expect(await r.absorb(NEW)).toMatchObject({ action: 'created', judge: 'none' });
    r.models.embedder = async (id) => ({
      id,
      embed: () => Promise.reject(new Error('out of memory')),
    });
    expect(await r.call('create', { content: 'Still stored' })).toMatchObject({
      memory: { id: 3 },
      warning: expect.stringContaining('keyword only'),
    });
  });

  test('another machine leaves them to the one that took them', async () => {
    const [taker, other] = [createReplica(), createReplica()];
    taker.models.available = false;
    await taker.call('absorb', { facts: [OLD, NEW] });
    other.store.log.receive([...taker.store.log.batchesAfter({})]);
    await other.memora.catchUp();
    expect(other.models.judged).toEqual([]);
    expect((await other.call('stats')).pending).toBe(0);
  });
});

test.each([
  ['Workers time out after 30 s.', 'Bumped the worker timeout to 45 s.', '30 s → 45 s'],
  ['Debug logging is on.', 'Debug logging is on, only on staging.', 'adds: only on staging'],
  [
    'Sessions are stored in Redis',
    'We moved session storage from Redis to Postgres',
    'Redis → Postgres',
  ],
  ['Signups are enabled.', 'Signups are disabled.', 'enabled → disabled'],
])('the reason for "%s" and "%s"', (stored, fact, reason) => {
  expect(describeChange(stored, fact)).toContain(reason);
});

test.each([
  ['CI: pnpm, Node 20', 'en'],
  ['Zoë owns the billing service', 'en'],
  ['Die Sitzungen liegen jetzt in Postgres', 'de'],
  ['Les sessions sont stockées dans Redis', 'fr'],
  ['Las sesiones se guardan en Redis y no en la base de datos', 'es'],
  ['Sessies worden nu niet meer in het geheugen bewaard', 'nl'],
  ['セッションは Redis に保存', 'ja'],
  ['세션은 Redis에 저장', 'und'],
])('"%s" is in %s', (text, code) => {
  expect(languageOf(text)).toBe(code);
});

test.each([
  [0.95, 'linked'],
  [0.98, 'superseded'],
])('a German update at %s is %s', async (confidence, action) => {
  const texts = {
    stored: 'Die Schnittstelle läuft auf dem Port 7010',
    fact: 'Die Schnittstelle läuft jetzt auf dem Port 7011',
  };
  expect((await judgedAs('update', confidence, texts)).decision.action).toBe(action);
});
