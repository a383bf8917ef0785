/** Makes the fixtures with the release, and records what it answers on each. See README.md. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { gzipSync } from 'node:zlib';
import { Bucket } from './bucket';
import { current } from './build';
import { Device } from './device';
import { writeNews } from './news';
import { ask, databaseOf, FIXTURES, joined, WAYS } from './open';
import { questionsFor } from './questions';
import { released } from './release';
import { PURGED_WORD, tellStory } from './story';

const home = join(FIXTURES, 'home');
const save = (name: string, data: string | Uint8Array) => writeFileSync(join(FIXTURES, name), data);
rmSync(FIXTURES, { recursive: true, force: true });
mkdirSync(home, { recursive: true });

const start = '2026-03-01T12:00:00Z';
const laptop = new Device(released, 'laptop', { start });
const desktop = new Device(released, 'desktop', { start });

// The laptop serves under a hub.
let ledger = new released.Ledger(home, () => {});
let lease = ledger.newEpoch();
const { log, embeddings } = laptop.store;
const flush = () =>
  log.acknowledge(ledger.admit([...log.batchesAfter(ledger.vector)], lease).stored);
log.join(ledger.store, 0);
embeddings.onVectors = (records) => ledger.keepVectors(records);
ledger.finishRefill();

// A write that reaches the journal after its epoch is void.
laptop.replica.memora.duty = { lease };
await laptop.call('memory_create', { content: 'This call was never answered' });
lease = ledger.newEpoch();
laptop.replica.memora.duty = { lease };
laptop.onDone = flush;
flush();

const bucket = new Bucket();
const setup = await laptop.connect(bucket, undefined, true);
const { code } = released.invitationTo(setup);
await desktop.connect(bucket, code);

async function chat(conversation: string, message: string, { model, confirmed }: any = {}) {
  const engine = { call: laptop.call };
  const asked = { ...released.newTurn(message), id: laptop.newId() };
  let turn = await released.respond({ engine, model }, asked, [], () => {});
  if (confirmed) turn = await released.confirm(engine, turn);
  await laptop.call('app_chat_save', { conversation, turn });
}

/** A journal is sealed at 4 MB. This does the same to a small one. */
function seal() {
  ledger.close();
  const journal = new released.Journal(join(home, 'journal'), 0);
  journal.tidy(laptop.replica.clock.now);
  journal.close();
  ledger = new released.Ledger(home, () => {});
}

await tellStory(laptop, desktop, async () => {
  await laptop.embed();
  if ((await laptop.call('memory_list', { query: PURGED_WORD })).count === 0) return;
  // The purge then has to reach into a sealed segment and a chat.
  await chat('landlord', 'What is the landlord called?');
  seal();
});
const model = { name: 'scripted', context: 4096, complete: async () => 'On Fridays [#2].' };
await chat('backups', 'When do backups run?', { model });
await chat('backups', 'tag #2 with ops', { confirmed: true });
await chat('backups', 'delete #3');
await laptop.embed();
await laptop.sync();
await laptop.syncer.putSnapshot();
ledger.close();

save('memora.db.gz', gzipSync(laptop.database));
save('memora-export.json', await laptop.export());
save('bucket.json', JSON.stringify(bucket, null, 1));
save('join-code.txt', code);
released.writeSetup(home, setup);

// The same device, once it has synced with a later build.
const later = await joined(current, bucket, 'later');
await writeNews(later);
await later.sync();
const behind = new Device(released, 'behind', { database: databaseOf('memora.db.gz') });
await behind.connect(bucket, code);
await behind.sync();
save('behind.db.gz', gzipSync(behind.database));

const questions = (await questionsFor(laptop)).map(([tool, args]): any => ({ tool, args }));
for (const [way, open] of Object.entries(WAYS)) {
  const device = await open(released);
  await device.embed();
  for (const question of questions) {
    const answer = await ask(device, question.tool, question.args);
    question.answer ??= answer;
    if (!isDeepStrictEqual(answer, question.answer)) (question.but ??= {})[way] = answer;
  }
}
save('answers.json', `[\n${questions.map((one) => JSON.stringify(one)).join(',\n')}\n]\n`);
