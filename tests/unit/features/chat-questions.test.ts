import { expect, test } from 'vitest';
import { readChoice } from '../../../src/lib/features/chat/choose';
import { isChange, parseCall } from '../../../src/lib/features/chat/functions';
import { matchRequest } from '../../../src/lib/features/chat/match';

const match = async (text: string) => parseCall((await matchRequest(text, null, 4)).call);

test.each([
  'Quick question: should we delete #4?',
  'Frage: ist #4 erledigt?',
  'About #4: done?',
  '#4: is it done',
  'Status check: #4 closed?',
  'I forgot, is #4 done',
  'One thing: did we delete #4',
  'Sorry. Was #4 closed',
  'hmm is #4 done',
  'btw should I delete #4',
  'Can you remember the name of our CI host?',
  'Could you remember the outage in May?',
  'show tags for #4',
  'list tags on #4',
  'Zeige Tags von #4',
  'tags of #4',
  'any tags on #4',
  'show duplicates of #4 and #5',
  'show the link between #4 and #5',
  'show the fixed #4',
  'find duplicates of #4 and #5',
])('%s changes nothing, whatever a model picks', async (text) => {
  expect(isChange(await match(text))).toBe(false);
  const { settled } = await matchRequest(text, null, 4);
  const reply = JSON.stringify({ function: 'delete', arguments: { memory_id: 4 } });
  expect(settled || !isChange(readChoice(text, reply))).toBe(true);
});

test.each([
  ['Can you delete #4?', 'delete'],
  ['Could you remember that we deploy on Fridays?', 'create'],
  ['Can you remember this: we deploy on Fridays?', 'create'],
  ['remember: who owns the billing API?', 'create'],
  ['remember that we restart, when #4 fails', 'create'],
  ['add a todo: is #4 still needed?', 'create'],
  ['change #4 to: is the cache still needed?', 'update'],
  ['#4 should say: why not Redis?', 'update'],
  ['Ändere #4 zu "Wer ist zuständig?"', 'update'],
  ['delete #4, was a mistake', 'delete'],
  ['#4 is wrong, can you delete it', 'delete'],
  ['#4 ist veraltet, kann weg', 'delete'],
  ['Cleanup: delete #4', 'delete'],
  ['show #4', 'get'],
  ['show the history of #4', 'history'],
])('%s is still an order', async (text, name) => {
  expect((await match(text)).function).toBe(name);
});
