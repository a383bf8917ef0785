import { describe, expect, test } from 'vitest';
import { redactPart } from '../../../src/lib/text/redact';
import { createReplica, sqlite } from '../../support/replica';
import { archiveOf, bring, exported, memoriesOf, type Replica } from '../../support/transfer';

const SECRET = 'Tr0ub4dor&3x';
/** A placeholder passes the redactor. With the secret's length, quotes keep their places. */
const STAND_IN = 'x'.repeat(SECRET.length);
const PERSON = { caller: 'person' };
const QUOTED = `It is ${STAND_IN}.`;
const LATER = 'The cache lives on the old host.';

const ask = (r: Replica, tool: string, args = {}) => r.call('', args, { ...PERSON, tool });

/** Notes with a secret in every place that can hold one. */
async function withStandIns() {
  const r = createReplica();
  await r.add(`Redis needs a password now. ${QUOTED} ${LATER}`);
  const second = await r.add('Redis takes client certificates, and has moved');
  const [note, change] = [1, second].map((id) => r.store.present.require(id));
  r.store.log.write({ request: 'marks', tool: 'test' }, (tx) => {
    for (const text of [QUOTED, LATER])
      tx.mark(note.uid, [
        { by: change.uid, text, start: note.content.indexOf(text), standing: 'outdated' },
      ]);
  });
  await r.add(`The staging password is ${STAND_IN}`);
  await r.add('The staging password is in the vault');
  const [older, newer] = [3, 4].map((id) => r.store.present.require(id));
  r.store.log.write({ request: 'doubt', tool: 'test' }, (tx) =>
    tx.setDoubt(newer.uid, older.uid, {
      suspected: 'update',
      confidence: 0.6,
      reason: `only the older one says ${STAND_IN}`,
      statement: { text: older.content, start: 0 },
    }),
  );
  await r.add(`Dump with mysql -u app -p${STAND_IN} shop`);
  await r.call('update', { memory_id: 5, content: 'Dump with the backup script' });
  await r.add('The mailer has its own account', { metadata: { smtp_pw: STAND_IN } });
  await r.call('delete', { memory_id: 6 });
  const { root_id } = await r.call('store_document', {
    document_key: 'runbook',
    content: `# Runbook\n\n| Setting | Staging |\n|-|-|\n| db password | ${STAND_IN} |\n`,
  });
  return { r, root_id };
}

/** As the first release would have written them. */
async function oldBatches() {
  const { r, root_id } = await withStandIns();
  const json = JSON.stringify([...r.store.log.batchesAfter({})]).replaceAll(STAND_IN, SECRET);
  const batches = JSON.parse(json).map((batch) => ({ ...batch, redacted: undefined }));
  return { batches, root_id };
}

const WAYS = {
  async 'a refill or a sync'() {
    const { batches, root_id } = await oldBatches();
    const r = createReplica();
    r.store.log.receive(batches);
    return { r, root_id };
  },

  async 'an upgrade'() {
    const { batches, root_id } = await oldBatches();
    const old = createReplica();
    old.store.log.receive(batches.map((batch) => ({ ...batch, redacted: 999 })));
    expect(old.store.present.require(3).content).toContain(SECRET);
    old.db.run(`UPDATE batches SET head = json_remove(head, '$.redacted')`);
    old.db.setMeta('projection', '{"version":"other"}');
    const r = createReplica({ handle: old.handle });
    await r.store.log.rebuild.finish();
    return { r, root_id };
  },
};

describe.each(Object.entries(WAYS))('secrets that came by %s', (_, open) => {
  test('are masked wherever they are read', async () => {
    const { r, root_id } = await open();
    await r.memora.catchUp();
    const turn = { id: 't', message: `Is the password ${SECRET}?`, uids: [], text: '' };
    r.store.conversations.save('chat', { ...turn, sources: [], notices: [] }, 0);
    const query = 'staging db password';
    const read = {
      search: await r.call('hybrid_search', { query }),
      get: await r.call('get', { memory_id: 3 }),
      revisions: await r.call('get', { memory_id: 5, follow: 'full_history' }),
      list: await r.call('list', { content_mode: 'full', follow: 'all' }),
      trash: await r.call('list', { trashed: true }),
      past: await r.call('list', { as_of: '2026-03-01T12:00:00Z' }),
      digest: await r.call('digest', { topic: query }),
      review: await r.call('review'),
      document: await r.call('get_document', { document_key: 'runbook' }),
      briefing: await ask(r, 'hook_briefing'),
      recall: await ask(r, 'hook_recall', { prompt: 'What is the staging password?' }),
      chat: await ask(r, 'app_chat_run', {
        message: 'find',
        call: { function: 'search', arguments: { query } },
      }),
      chats: await ask(r, 'app_chat_saved', { conversation: 'chat' }),
      detail: await ask(r, 'app_memory', { memory_id: 1 }),
      page: await ask(r, 'app_document', { memory_id: root_id }),
      timeline: await ask(r, 'app_timeline'),
      records: await r.call('export', {}, { caller: 'script' }),
      archive: await archiveOf(r),
      markdown: await exported(r, 'markdown'),
    };
    for (const [name, result] of Object.entries(read)) {
      expect(JSON.stringify(result), name).toContain('[REDACTED]');
      expect(JSON.stringify(result), name).not.toMatch(/ub4dor/i);
    }
    expect(await r.call('verify_integrity')).toMatchObject({ status: 'ok' });
  });

  test('leave quotes exact parts of their texts', async () => {
    const { r } = await open();
    expect((await r.call('get', { memory_id: 1 })).memory).toMatchObject({
      content: `Redis needs a password now. It is [REDACTED]. ${LATER}`,
      outdated: [
        { text: 'It is [REDACTED].', replaced_by: 2 },
        { text: LATER, replaced_by: 2 },
      ],
    });
    expect((await r.call('review')).total).toBe(1);
  });

  test('are listed until they are purged, and then gone from the file', async () => {
    const { r, root_id } = await open();
    const holds = () => Buffer.from(sqlite.capi.sqlite3_js_db_export(r.handle)).includes('ub4dor');
    await r.add(`Written today, the password is ${SECRET}`);
    const { secrets } = await ask(r, 'app_secrets');
    expect(secrets.map(({ id, elsewhere }) => [id, elsewhere])).toEqual([
      [1, undefined],
      [3, undefined],
      [5, true],
      [6, true],
      [root_id, undefined],
    ]);
    expect(secrets[1]).toMatchObject({
      kinds: ['Password in plaintext'],
      excerpt: 'The staging password is [REDACTED]',
    });
    expect(holds()).toBe(true);
    for (const { id } of secrets) await r.call('purge', { memory_id: id }, PERSON);
    expect(await ask(r, 'app_secrets')).toEqual({ secrets: [] });
    expect(holds()).toBe(false);
  });
});

test('an export with secrets is imported without them, and keeps what is outdated', async () => {
  const archive = (await archiveOf((await withStandIns()).r)).replaceAll(STAND_IN, SECRET);
  const r = createReplica();
  await bring(r, { 'memora-export.json': archive });
  expect((await memoriesOf(r))[0].outdated.map(({ text }) => text)).toEqual([
    'It is [REDACTED].',
    LATER,
  ]);
  expect(Buffer.from(sqlite.capi.sqlite3_js_db_export(r.handle)).includes('ub4dor')).toBe(false);
});

test.each([
  ['before it', 0, 3, { text: 'The', start: 0 }],
  ['that ends inside it', 13, 20, { text: 'is [REDACTED]', start: 13 }],
  ['that starts inside it', 20, 32, { text: '[REDACTED] now', start: 16 }],
  ['after it', 29, 32, { text: 'now', start: 27 }],
])('a quote %s follows the redaction of a secret', (_, start, end, quote) => {
  expect(redactPart(`The password is ${SECRET} now`, { start, end })).toEqual(quote);
});
