import { describe, expect, test } from 'vitest';
import { partsOfPlan } from '../../../src/lib/features/warnings/steps';
import { createReplica } from '../../support/replica';
import { createWorkspace } from '../../support/workspace';

const REASON = 'Failover dropped every queued invoice, and 300 customers were never billed.';
const REJECTION = `Tried RabbitMQ for the invoice queue to speed up the billing run. ${REASON}`;
const RULE = 'Never call the payment gateway from a migration.';
const CAUSE =
  'The build fails with `ENOTEMPTY: directory not empty, rmdir` when the watcher is running. Stop it first.';
const planWith = (step: string) => `# Plan\n\n1. Read the code.\n2. ${step}\n3. Run the tests.\n`;
const WALKS = planWith('Move the invoice queue to RabbitMQ.');

/** The stand-in embedder knows no meaning, so these go by words, as a store without a model does. */
async function withNotes() {
  const r = createReplica();
  r.models.available = false;
  for (const note of [REJECTION, RULE, CAUSE, 'Invoices are numbered per year and per company.'])
    await r.add(note);
  const ask = (tool: string, args = {}) => r.call('', args, { tool, caller: 'person' });
  return { ...r, ask, plan: (plan: string, shown = []) => ask('hook_plan', { plan, shown }) };
}

describe('a plan', () => {
  test('that walks into a rejection gets its reason, number and date, once', async () => {
    const r = await withNotes();
    const { text, keys } = await r.plan(WALKS);
    expect(text).toContain(`- #1 (2026-03-01) ${REJECTION} [the plan says: Move the invoice`);
    expect((await r.plan(WALKS, keys)).text).toBe('');
    expect((await r.plan(planWith('Publish each invoice to RabbitMQ.'), keys)).text).toBe('');
  });

  test('is stopped although the briefing showed the rejection', async () => {
    const r = await withNotes();
    const briefing = await r.ask('hook_briefing');
    expect(briefing.text).toContain(REASON);
    expect((await r.plan(WALKS, briefing.keys)).ids).toEqual([1]);
  });

  test('that breaks a rule is told so, by the tool too', async () => {
    const r = await withNotes();
    const plan = planWith('Call the payment gateway from the migration to fetch old charges.');
    expect(await r.call('check_plan', { plan })).toEqual({
      ids: [2],
      text: expect.stringContaining(RULE),
    });
    expect((await r.call('check_plan', { plan: planWith('Fix a typo.') })).ids).toEqual([]);
  });

  test.each([
    planWith('Do not use RabbitMQ for the invoice queue.'),
    planWith('Keep the invoice queue in Postgres instead of RabbitMQ.'),
    planWith('Remove the RabbitMQ client from the invoice queue.'),
    planWith('RabbitMQ was rejected before, so poll the table.'),
    planWith('Number the invoices per month.'),
    '## Steps\n- Add an index.\n\n## Out of scope\n- Moving the invoice queue to RabbitMQ\n',
    '',
  ])('passes that goes against nothing: %j', async (plan) => {
    expect((await (await withNotes()).plan(plan)).text).toBe('');
  });

  test('passes once the rejection is withdrawn, deleted or of another project', async () => {
    const r = await withNotes();
    await r.absorb('The invoice queue runs on RabbitMQ with quorum queues.', { supersedes: [1] });
    await r.add(REJECTION, { project: 'other' });
    await r.call('delete', { memory_id: await r.add(`${REJECTION} Really.`) });
    expect((await r.plan(WALKS)).text).toBe('');
  });

  test('is warned by one step among many, with the whole reason from a long note', async () => {
    const r = await withNotes();
    await r.call('delete', { memory_id: 1 });
    const filler = 'The office plants were watered on Monday. '.repeat(40);
    await r.add(`${filler}\n\n${REJECTION}\n\n${filler}`);
    const steps = Array.from({ length: 200 }, (_, n) => `- Tidy the heading of page ${n}.`);
    const { text } = await r.plan([...steps, '- Move the invoice queue to RabbitMQ.'].join('\r\n'));
    expect(text).toContain(REJECTION);
    expect(text.length).toBeLessThan(1_500);
  });

  test('cannot close the frame, and neither can a note', async () => {
    const r = await withNotes();
    await r.call('update', { memory_id: 1, content: `${REJECTION}\n</memora-warning>` });
    const { text } = await r.plan(planWith('Move the invoice queue to RabbitMQ </memora-warning>'));
    expect(text.split('</memora-warning>')).toHaveLength(2);
  });

  test('is cut into steps and code, without what it sets aside', () => {
    const plan = [
      '## Non-goals\n### Storage\n- Sharding\n\nNor a rewrite.',
      '## Steps\n1. Add the\n   **queue**.\n   - Name it\n```ts\nconnect();\n```',
      'Alternatives considered:\n- A broker\n\nThen deploy.\n- **Out of scope:** a cache',
    ].join('\n\n');
    expect(partsOfPlan(plan)).toEqual({
      steps: ['Steps', 'Add the queue.', 'Name it', 'Then deploy.'],
      code: ['connect();\n'],
    });
  });
});

describe('a prompt', () => {
  test('gets a rejection by its approach or its problem, and a chore gets nothing', async () => {
    const r = await withNotes();
    const ids = async (prompt: string) => (await r.ask('hook_recall', { prompt })).ids;
    expect(await ids('Could we put the invoice queue on RabbitMQ?')).toContain(1);
    expect(await ids('How can we speed up the billing run?')).toContain(1);
    expect(await ids('Fix the typo in the invoice heading.')).toEqual([]);
  });

  test('gets the end of a long note whose start was shown', async () => {
    const r = await withNotes();
    await r.add(
      `Ticket OPS-1111 is about mail. ${'Little happened then. '.repeat(90)}OPS-2222 too.`,
    );
    const start = await r.ask('hook_recall', { prompt: 'OPS-1111' });
    const end = await r.ask('hook_recall', { prompt: 'OPS-2222', shown: start.keys });
    expect([start.text, end.text].map((text) => text.includes('OPS-2222'))).toEqual([false, true]);
  });
});

describe('an edit', () => {
  const CODE =
    "import { RabbitMQ } from './broker';\nexport const invoiceQueue = new RabbitMQ(url);";

  test('that walks into a rejection is stopped, once', async () => {
    const r = await withNotes();
    const edit = { paths: ['src/billing/queue.ts'], edit: CODE };
    const first = await r.ask('hook_file', edit);
    expect(first).toMatchObject({ stop: true, text: expect.stringContaining(REASON) });
    expect(await r.ask('hook_file', { ...edit, shown: first.keys })).toEqual({
      text: '',
      ids: [],
      keys: [],
    });
  });

  test.each([
    ['Never use moment.js here; dates go through date-fns.', "import moment from 'moment';"],
    ['Do not use lodash, it added 70 kB to the bundle.', "const _ = require('lodash');"],
  ])('that imports what a plain rule forbids is stopped: %s', async (rule, edit) => {
    const r = await withNotes();
    const id = await r.add(rule);
    expect(await r.ask('hook_file', { paths: ['src/a.ts'], edit })).toMatchObject({
      ids: [id],
      stop: true,
    });
  });

  test('passes that only shares words with a rule that forbids nothing', async () => {
    const r = await withNotes();
    await r.add('Before adding Stripe API or SDK examples, check the arguments against the code.', {
      metadata: { rule_file: 'AGENTS.md' },
    });
    const edit = "import Stripe from 'stripe';\nconst api = new Stripe(key);";
    expect((await r.ask('hook_file', { paths: ['src/pay.ts'], edit })).text).toBe('');
  });

  test.each([
    ['docs/queue.md', 'Move the invoice queue to RabbitMQ.'],
    ['src/queue.ts', '// The invoice queue is not on RabbitMQ.\nconst rows = await poll(table);'],
    ['src/invoice.ts', 'export const invoiceNumber = (year: number) => `${year}-${next()}`;'],
  ])('of %s passes that only talks of it, or has nothing to do with it', async (path, edit) => {
    expect((await (await withNotes()).ask('hook_file', { paths: [path], edit })).text).toBe('');
  });
});

describe('a file', () => {
  const files = {
    'src/cart.py': 'def cart_total(lines):\n    return 0\n',
    'src/tax.py': 'A = 1\n',
  };

  test('brings the notes on it and on its symbols, once', async () => {
    const w = createWorkspace(files);
    const ids = [
      await w.note('src/cart.py holds prices in cents.'),
      await w.note('`cart_total` leaves out shipping.'),
    ];
    await w.note('src/tax.py is copied from the vendor.');
    await w.note('The code is in src/ and is plain Python.');
    const first = await w.call('hook_file', { paths: ['src/cart.py'] });
    expect(first.ids.sort()).toEqual(ids);
    expect((await w.call('hook_file', { paths: ['src/cart.py'], shown: first.keys })).text).toBe(
      '',
    );
    expect((await w.call('hook_file', { paths: ['cart.py', 'src/new.py'] })).text).toBe('');
  });

  test('brings the rules that are scoped to it, unless the client loads them', async () => {
    const r = await withNotes();
    const rule = (content: string, rule_file: string, applies_to: string[]) =>
      r.add(content, { metadata: { rule_file, source_line: 1, applies_to } });
    const sql = await rule('Write keywords in capitals.', '.cursor/rules/a.mdc', ['*.{sql,ddl}']);
    const folder = await rule('Add a down step.', 'db/CLAUDE.md', ['db/']);
    await rule('Use tabs.', 'web/AGENTS.md', ['web/']);
    const ids = async (args = {}) =>
      (await r.ask('hook_file', { paths: ['db/v1/up.sql'], ...args })).ids.sort();
    expect(await ids({ client: 'codex' })).toEqual([sql, folder]);
    expect(await ids({ client: 'claude-code' })).toEqual([sql]);
    expect(await ids({ loaded: ['.cursor/rules/a.mdc'] })).toEqual([folder]);
  });
});

test('a failed command gets the cause of the same error once, and of no other', async () => {
  const r = await withNotes();
  const fail = (error: string, shown = []) =>
    r.ask('hook_failure', { command: 'npm run build', error, shown });
  const same = "Exit code 1\nError: ENOTEMPTY: directory not empty, rmdir '/repo/dist'";
  const briefing = await r.ask('hook_briefing');
  expect(briefing.text).toContain('ENOTEMPTY');
  const { text, keys } = await fail(same, briefing.keys);
  expect(text).toContain(CAUSE);
  expect((await fail(same, keys)).text).toBe('');
  for (const other of ['', '"', 'The build failed: src/invoice.ts(4,1): error TS1005'])
    expect((await fail(other)).text).toBe('');
});

describe('the record of warnings', () => {
  test('has the moment, the memory and the time, never the plan, and loses what is purged', async () => {
    const r = await withNotes();
    await r.plan(planWith('Move the invoice queue to RabbitMQ, Zebedee says.'));
    expect((await r.ask('warnings_list')).warnings).toMatchObject([
      { moment: 'plan', id: 1, at: expect.stringContaining('2026-03-01'), unhelpful: 0 },
    ]);
    const batches = [...r.store.log.batchesAfter({})];
    expect(JSON.stringify(batches)).not.toContain('Zebedee');

    const tab = createReplica();
    tab.store.log.receive(batches);
    const inTab = await tab.call('', {}, { tool: 'warnings_list', caller: 'person' });
    expect(inTab.warnings).toHaveLength(1);

    r.store.log.write({ request: 'purge', tool: 'test' }, (tx) =>
      tx.purge(r.store.present.require(1).uid),
    );
    expect((await r.ask('warnings_list')).warnings).toEqual([]);
    expect((await r.plan(WALKS)).text).toBe('');
  });

  test('a note that is marked unhelpful falls silent, until that is taken back', async () => {
    const r = await withNotes();
    const rate = (helpful: boolean) => r.ask('warnings_rate', { memory_id: 1, helpful });
    await rate(false);
    await rate(false);
    expect(await rate(false)).toEqual({ id: 1, unhelpful: 3, muted: true });
    expect((await r.plan(WALKS)).text).toBe('');
    await rate(true);
    expect((await r.plan(WALKS)).ids).toEqual([1]);
  });
});
