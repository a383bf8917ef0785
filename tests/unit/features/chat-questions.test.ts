import { expect, test } from 'vitest';
import { isChange } from '../../../src/lib/features/chat/functions';
import { matchRequest } from '../../../src/lib/features/chat/match';
import { routeMessage } from '../../../src/lib/features/chat/turn';

const match = async (text: string) => (await routeMessage(text, 4)).call;

test.each([
  ['Delete note #42', 'delete', { memory_id: 42 }],
  ['Lösche Notiz #42', 'delete', { memory_id: 42 }],
  ['delete 42', 'delete', { memory_id: 42 }],
  ['delete it', 'delete', { memory_id: 4 }],
  ['remove #11 from memory', 'delete', { memory_id: 11 }],
  ['tag #7 as auth', 'tag', { memory_id: 7, tags: ['auth'] }],
  ['Tagge #7 als auth', 'tag', { memory_id: 7, tags: ['auth'] }],
  ['tag #7 with "needs review" and ops', 'tag', { memory_id: 7, tags: ['needs review', 'ops'] }],
  ['remove the tag auth from #7', 'untag', { memory_id: 7, tags: ['auth'] }],
  [
    'remember that when the VPN drops, we restart the agent',
    'create',
    { content: 'when the VPN drops, we restart the agent', kind: 'note' },
  ],
  ['Neue Aufgabe: Schlüssel tauschen', 'create', { content: 'Schlüssel tauschen', kind: 'todo' }],
  [
    'change #3 to: delete task 5 first, see #9?',
    'update',
    { memory_id: 3, content: 'delete task 5 first, see #9?' },
  ],
  ['in #8 change 03:00 to 04:00', 'replace', { memory_id: 8, from: '03:00', to: '04:00' }],
  ['#4 is replaced by #9', 'link', { from_id: 9, to_id: 4, edge_type: 'supersedes' }],
  ['#9 supersedes #4', 'link', { from_id: 9, to_id: 4, edge_type: 'supersedes' }],
  ['Führe #8 mit #3 zusammen', 'merge', { source_id: 8, target_id: 3 }],
  ['#11 ist erledigt', 'close', { memory_id: 11 }],
  ['Was steht in #42?', 'get', { memory_id: 42 }],
  ['Verlauf von #42', 'history', { memory_id: 42 }],
  ['search for error 404', 'search', { query: 'error 404' }],
  ['summarize authentication', 'digest', { topic: 'authentication' }],
])('%s', async (text, name, args) => {
  expect(await match(text)).toEqual({ function: name, arguments: args });
});

test('a long text is stored whole, whatever its words ask for', async () => {
  const content = `${'Never delete #3 by hand. Is the queue empty? Then close the ticket, and merge it. '.repeat(40)}Run it with --force.`;
  for (const opening of ['remember: ', 'Please remember this:\n', 'Merk dir: '])
    expect((await match(opening + content)).arguments).toEqual({ content, kind: 'note' });
});

test('an unsure reading asks, and so does a change with a question mark', () => {
  const reading = (intent: string, probability: number) => ({
    intent,
    probability,
    spans: { id: { start: 0, end: 2 } },
  });
  const offered = (message: string, ...readings) => {
    const { call, choices } = matchRequest(() => readings, message);
    return [call.function, ...(choices ?? []).map((choice) => choice.function)];
  };
  expect(offered('#4 is over', reading('close', 0.55), reading('delete', 0.45))).toEqual([
    'answer',
    'close',
    'delete',
  ]);
  expect(offered('#4 is over', reading('close', 0.99))).toEqual(['close']);
  expect(offered('#4 is over?', reading('close', 0.99))).toEqual(['answer', 'close']);
});

test('a new text that is itself a question is proposed or offered, with its mark', async () => {
  const { call, choices } = await routeMessage('change #4 to: is the cache still needed?');
  expect(choices[0]?.call ?? call).toEqual({
    function: 'update',
    arguments: { memory_id: 4, content: 'is the cache still needed?' },
  });
});

test('an "it" with no memory before it is asked about', async () => {
  expect(await routeMessage('delete it')).toMatchObject({
    call: { function: 'answer' },
    hint: expect.stringContaining('by its number'),
  });
});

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
  'Did we delete #42?',
  'Can you tell me whether to delete #42?',
  'can you remember when we deploy',
  "don't delete #4",
  'never delete #42',
  'Keep #42, do not remove it',
  'Leave #12 alone, no deleting',
  'Ersetzt #70 die Notiz #44',
  '#7 has the wrong tag',
  'delete #4 and #5',
  'remove the link between #4 and #9',
  'delete the note about Redis',
  '#42 argues that the team must remove the old cache layer soon',
])('%s changes nothing, whatever a model picks', async (text) => {
  expect(isChange(await match(text))).toBe(false);
  const reply = JSON.stringify({ function: 'delete', arguments: { memory_id: 4 } });
  expect(isChange((await routeMessage(text, 4, reply)).call)).toBe(false);
});

test.each([
  ['Can you delete #4?', 'delete'],
  ['Could you remember that we deploy on Fridays?', 'create'],
  ['Can you remember this: we deploy on Fridays?', 'create'],
  ['remember: who owns the billing API?', 'create'],
  ['remember that we restart, when #4 fails', 'create'],
  ['add a todo: is #4 still needed?', 'create'],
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
