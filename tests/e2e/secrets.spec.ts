import { expect, test } from '../support/fixtures';
import { filesHolding, textsById } from '../support/store';

test('the browser redacts secrets, says which, and keeps configuration', async ({ home }) => {
  const token = ['shpat', 'a1B2c3D4'.repeat(4)].join('_');
  const kept = 'proxy_pass: http://backend:8080\nexistingSecret: postgres-credentials';
  const { warnings } = await (
    await home.agent()
  ).call('memory_create', {
    content: `The staging password is Tr0ub4dor&3x. The shop uses ${token}.\n${kept}`,
  });
  expect(warnings?.secrets_redacted).toEqual(['Password in plaintext', 'Shopify token']);
  expect(await textsById(home)).toEqual({
    1: `The staging password is [REDACTED]. The shop uses [REDACTED].\n${kept}`,
  });
  await home.stop();
  for (const secret of ['Tr0ub4dor', token]) expect(filesHolding(home.dir, secret)).toEqual([]);
});
