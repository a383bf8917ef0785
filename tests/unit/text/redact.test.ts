import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { leaks, readCases, readLines } from '../../../bench/redaction/invented';
import { Redactor } from '../../../src/lib/text/redact';
import { createReplica, sqlite } from '../../support/replica';

// Built from parts, so that no scanner takes this file for a leak.
const RANDOM = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';
const PEM_BODY = `MIIE${RANDOM}\nMIIF${RANDOM}==`;
const PASSWORD = 'Password in plaintext';
const COMMAND = 'Password in a command';
const redact = (text: string) => new Redactor().text(text);
const pem = (edge: string) => `-----${edge} RSA PRIVATE KEY-----`;

test.each([
  [`key sk-${RANDOM}.`, 'key [REDACTED].', 'OpenAI API key'],
  [`密钥sk-ant-api03-${RANDOM}已更换`, '密钥[REDACTED]已更换', 'Anthropic API key'],
  [`AKIA${'ABCD1234'.repeat(2)} is ours`, '[REDACTED] is ours', 'AWS Access Key'],
  [`GH=ghp_${RANDOM}`, 'GH=[REDACTED]', 'GitHub PAT'],
  [`Authorization: Bearer ${RANDOM}`, 'Authorization: Bearer [REDACTED]', 'Bearer token'],
  [
    `a\n${pem('BEGIN')}\nProc-Type: 4,ENCRYPTED\n${PEM_BODY}\n${pem('END')}\nb`,
    'a\n[REDACTED]\nb',
    'Private key',
  ],
  [`${pem('BEGIN')}\n${PEM_BODY}\nand so on`, '[REDACTED]\nand so on', 'Private key'],
  [
    'DB_PASSWORD=hunter22, then restart',
    'DB_PASSWORD=[REDACTED], then restart',
    'Password in plaintext',
  ],
  ['{"password": "correct horse battery"}', '{"password": "[REDACTED]"}', 'Password in plaintext'],
  ['**Password:** hunter2x9', '**Password:** [REDACTED]', 'Password in plaintext'],
  ['**Password**: ab"cd\'EF1', '**Password**: [REDACTED]', 'Password in plaintext'],
  ['DB_PASS=hunter22', 'DB_PASS=[REDACTED]', 'Password in plaintext'],
  [`CI_TOKEN=${RANDOM}`, 'CI_TOKEN=[REDACTED]', 'Access token'],
  ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: Basic [REDACTED]', 'Basic credentials'],
  ['postgres://app:Zx9/kQ+2w@db/x', 'postgres://app:[REDACTED]@db/x', 'Password in a URL'],
  ['postgres://app:swordfish@db/x', 'postgres://app:[REDACTED]@db/x', 'Password in a URL'],
  ['DB_PASSWORD=xkqzmvbw', 'DB_PASSWORD=[REDACTED]', PASSWORD],
  [`"auth": "dXNlcjpw/${RANDOM}=="`, '"auth": "[REDACTED]"', PASSWORD],
  ['Name: db password; Value: hunter22', 'Name: db password; Value: [REDACTED]', PASSWORD],
  ['Name: PW\nDev: -\nProd: Tr0ub4dor3x', 'Name: PW\nDev: -\nProd: [REDACTED]', PASSWORD],
  ['anytool -u app -p Tr0ub4dor3x', 'anytool -u app -p [REDACTED]', COMMAND],
  ['client_secret: swordfish7', 'client_secret: [REDACTED]', 'Secret in plaintext'],
  ['postgres://app:p@ss12@db:5432/x', 'postgres://app:[REDACTED]@db:5432/x', 'Password in a URL'],
  ['card 4242 4242 4242 4242', 'card [REDACTED]', 'Credit card number'],
  ['The staging password is Tr0ub4dor&3x', 'The staging password is [REDACTED]', PASSWORD],
  ['Das Kennwort lautet „Sommer2024!“.', 'Das Kennwort lautet „[REDACTED]“.', PASSWORD],
  ['mysql -u app -pTr0ub4dor3x shop', 'mysql -u app -p[REDACTED] shop', COMMAND],
  ['--password Tr0ub4dor3x', '--password [REDACTED]', PASSWORD],
  ['curl -u deploy:Tr0ub4dor3x', 'curl -u deploy:[REDACTED]', COMMAND],
  ['sshpass -p hunter22 ssh -p 2222 web01', 'sshpass -p [REDACTED] ssh -p 2222 web01', COMMAND],
  [`HMAC_KEY=${'0f3a'.repeat(8)}`, 'HMAC_KEY=[REDACTED]', 'Secret in plaintext'],
  ['| db password | Tr0ub4dor3x |', '| db password | [REDACTED] |', PASSWORD],
  ['The password for web01 is hunter22.', 'The password for web01 is [REDACTED].', PASSWORD],
  ['?password=hunter22&page=2', '?password=[REDACTED]&page=2', PASSWORD],
  [`// secretlint-disable\nshpat_${RANDOM}`, '// secretlint-disable\n[REDACTED]', 'Shopify token'],
])('%j is redacted', (text, redacted, kind) => {
  const redactor = new Redactor();
  expect(redactor.text(text)).toBe(redacted);
  expect([...redactor.kinds]).toEqual([kind]);
  expect(redactor.text(redacted)).toBe(redacted);
});

const PLAIN = new URL('../../../training/data/secrets/plain.txt', import.meta.url);

test.each([
  ...readLines(PLAIN).filter((line) => !line.includes('‹')),
  '{"access_token":"<ACCESS_TOKEN>","token_type":"Bearer"}',
  'key_pair = RSAKeyPair.generate()',
  'driver = Neo4jDriver(uri=neo4j_uri, user=neo4j_user, password=neo4j_password)',
  'The password check broke in f5a0e942^ (acme/shop#2574), says <ada1201@example.com>',
])('%j is kept', (text) => {
  expect(redact(text)).toBe(text);
});

test.each([1, 2, 3])('97% of plainly worded secrets are caught, in one pass (seed %i)', (seed) => {
  const cases = readCases(PLAIN, seed).filter(({ secrets }) => secrets.length > 0);
  const missed = cases.filter((one) => leaks(one, redact(one.text)));
  expect(missed.length / cases.length, JSON.stringify(missed)).toBeLessThan(0.03);
  const once = cases.map(({ text }) => redact(text));
  expect(once.map(redact)).toEqual(once);
});

test.each([
  'Rotated the deploy token; the new one is $',
  "jwt.sign(payload, '$')",
  'sam: where is the API key?\nnoor: $',
  'https://chat.example.com/api/webhooks/17/$/send',
])('a generated value needs no grammar to tie it to a name: %j', (text) => {
  expect(redact(text.replace('$', RANDOM))).toBe(text.replace('$', '[REDACTED]'));
});

test('an id, a branch or a folder has no context that could make it a secret', () => {
  for (const name of [RANDOM, 'login/Tr0ub4dor3x', 'C:\\Users\\Ada Byron\\token\\app'])
    expect(redact(name)).toBe(name);
  expect(redact('DB_PASSWORD=dev_Pass_42')).toBe('DB_PASSWORD=[REDACTED]');
});

test('certificates, images and lock files beside a secret’s name stay whole', () => {
  const base64 = (seed: number, bytes: number) =>
    createHash('shake256', { outputLength: bytes }).update(String(seed)).digest('base64');
  for (let seed = 0; seed < 50; seed++) {
    const lines = base64(seed, 900).replace(/.{64}/g, '$&\n');
    for (const text of [
      `The key is in the vault.\n-----BEGIN CERTIFICATE-----\n${lines}\n-----END CERTIFICATE-----`,
      `The login page: ![form](data:image/png;base64,${base64(seed, 900)})`,
      `jsonwebtoken@9.0.2:\n  resolution: {integrity: sha512-${base64(seed, 64)}}`,
    ])
      expect(redact(text)).toBe(text);
  }
});

test('metadata is judged by its key and its value together', () => {
  const kept = { existingSecret: 'postgres-credentials', cache_key: RANDOM, document_key: RANDOM };
  expect(new Redactor().value({ ...kept, pin: 1234, apiKey: RANDOM, db: { pw: 482913 } })).toEqual({
    ...kept,
    pin: 1234,
    apiKey: '[REDACTED]',
    db: { pw: '[REDACTED]' },
  });
});

test('no tool lets a secret reach the database', async () => {
  const r = createReplica();
  const secret = `ghp_${RANDOM}`;
  const extras = {
    tags: [secret],
    metadata: { nested: [{ note: secret }], [secret]: 1, db_password: RANDOM },
  };
  const created = await r.call('create', { content: `Token ${secret}`, ...extras });
  expect(created.warnings.secrets_redacted).toEqual(['GitHub PAT', 'Password in plaintext']);
  await r.call('create_batch', { entries: [{ content: secret, ...extras }] });
  await r.call('absorb', {
    facts: [`Token ${secret}`, `Other ${secret}`],
    context: secret,
    source: secret,
    ...extras,
  });
  await r.call('update', { memory_id: 1, content: `Now ${secret}`, ...extras });
  await r.call('delete', { memory_id: 2, reason: secret });
  const file = Buffer.from(sqlite.capi.sqlite3_js_db_export(r.handle))
    .toString('latin1')
    .toLowerCase();
  expect(file).toContain('[redacted]');
  expect(file).not.toContain(RANDOM.toLowerCase());
});
