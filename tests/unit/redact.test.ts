import { expect, test } from 'vitest';
import { Redactor } from '../../src/lib/text/redact';
import { createReplica, sqlite } from '../support/replica';

// Built from parts, so that no scanner takes this file for a leak.
const RANDOM = 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';
const PEM_BODY = `MIIE${RANDOM}\nMIIF${RANDOM}==`;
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
  ['{"password": "correct horse battery"}', '{"password": [REDACTED]}', 'Password in plaintext'],
  ['**Password:** hunter2x9', '**Password:** [REDACTED]', 'Password in plaintext'],
  ['**Password**: ab"cd\'EF1', '**Password**: [REDACTED]', 'Password in plaintext'],
  ['DB_PASS=hunter22', 'DB_PASS=[REDACTED]', 'Password in plaintext'],
  [`CI_TOKEN=${RANDOM}`, 'CI_TOKEN=[REDACTED]', 'Access token'],
  ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: Basic [REDACTED]', 'Basic credentials'],
  ['postgres://app:Zx9/kQ+2w@db/x', 'postgres://app:[REDACTED]@db/x', 'Password in a URL'],
  ['client_secret: swordfish', 'client_secret: [REDACTED]', 'Secret in plaintext'],
  ['postgres://app:p@ss1@db:5432/x', 'postgres://app:[REDACTED]@db:5432/x', 'Password in a URL'],
  ['card 4242 4242 4242 4242', 'card [REDACTED]', 'Credit card number'],
])('%j is redacted', (text, redacted, kind) => {
  const redactor = new Redactor();
  expect(redactor.text(text)).toBe(redacted);
  expect([...redactor.kinds]).toEqual([kind]);
  expect(redactor.text(redacted)).toBe(redacted);
});

test.each([
  'The password: must be 12 characters long',
  'password = process.env.DB_PASSWORD',
  'secret: ${{ secrets.DEPLOY }}',
  'Use Bearer authentication for the API',
  'The risk-assessment-of-the-new-vendor page',
  'Event 1700000000000000 came first',
  'http://localhost:8080/users/@me',
  'http://localhost:3000?email=a@b.com',
  'Forgot password: users get a link',
  'PWD=/srv/shop and apiKey: config.stripeKey',
  'The next token: identifier',
])('%j is kept', (text) => {
  expect(new Redactor().text(text)).toBe(text);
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
