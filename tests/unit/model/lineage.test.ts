import { expect, test } from 'vitest';
import { locate, saysMoreThan } from '../../../src/lib/model/lineage';

const last = (content: string, text: string) => ({ text, start: content.lastIndexOf(text) });
const TWICE = 'Staging:\n- Uses Redis.\nProduction:\n- Uses Redis.';

test.each([
  ['The port is 80, for now.', 'The port is 80', 'Note. The port is 80, for now.', 6],
  ['The port is 80, for now.', 'The port is 80', 'The port is 8080, for now.', undefined],
  ['We use Node 20.', 'We use Node 20.', 'We use Node 20.11.', undefined],
  ['We use Node 20 here.', 'We use Node 20', 'We use Node 20.11 here.', undefined],
  ['npm is slow.', 'npm is slow.', 'pnpm is slow.', undefined],
  ['会话在 Redis 中。Port 是 80。', '会话在 Redis 中。', '注：会话在 Redis 中。Port 是 80。', 2],
  [TWICE, 'Uses Redis.', `# Caches\n${TWICE}`, 46],
  [TWICE, 'Uses Redis.', 'Staging:\n- Uses Redis.', undefined],
])('in %j, the last %j after an edit to %j', (content, text, edited, start) => {
  expect(locate(edited, last(content, text), [content, edited])?.start).toBe(start);
});

test.each([
  ['# Setup\nSteps:\n1. Run make.', 'Run make.', false],
  ['**Steps:**\n- [x] Run make.', 'Run make.', false],
  ['The port is 80. Steps:\n- Run make.', 'Run make.', true],
  ['We deploy on Fly, with these settings:\n- Region ams', 'Region ams', true],
  ['Never use the cache: it is down today.', 'it is down today.', true],
  ['Open ports:\n- 443\n- 80 for the redirect', '80 for the redirect', true],
])('%j says more than %j: %s', (content, text, more) => {
  expect(saysMoreThan(content, [last(content, text)])).toBe(more);
});
