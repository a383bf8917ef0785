import type { Device } from './device';
import { PURGED_WORD } from './story';

type Question = [tool: string, args: object];

/** What shows all that a store holds, and then that it can be worked with. They are asked in order. */
export async function questionsFor(device: Device): Promise<Question[]> {
  const project = '*';
  const { memories } = JSON.parse(await device.export());
  const idOf = (text: string) => memories.find(({ content }) => content.includes(text)).id;
  const list = (args = {}): Question => [
    'memory_list',
    { project, limit: -1, fields: ['id'], ...args },
  ];
  // One more than the highest is the number of the purged memory.
  const numbers = Array.from({ length: memories.at(-1).id + 1 }, (_, index) => index + 1);
  const images = memories.flatMap(({ metadata }) => metadata.images ?? []);
  const { decisions } = await device.call('memory_review', {
    decisions: true,
    project,
    limit: 100,
  });
  const undo = (action: string): Question => [
    'memory_review',
    { undo: decisions.find((one) => one.action === action && !one.undone).decision_id },
  ];
  const { turns } = await device.call('app_chat_saved', { conversation: 'backups' });

  return [
    ...['shop', 'blog', 'global'].map((project) => list({ project })),
    list({ follow: 'all' }),
    list({ trashed: true }),
    ...['01', '02', '04'].map((day) =>
      list({ as_of: `2026-03-${day}T18:00:00Z`, fields: ['content_preview', 'tags'] }),
    ),
    ...numbers.map((memory_id): Question => [
      'memory_get',
      { memory_id, follow: 'all', include_images: true },
    ]),
    ...['DynamoDB', 'Malmö', 'wiki'].map((text): Question => [
      'memory_get',
      { memory_id: idOf(text), follow: 'full_history', fields: ['content'] },
    ]),
    ...[1, 2].map((version): Question => [
      'memory_get_document',
      { document_key: 'docs/deploy', version, content_mode: 'full' },
    ]),
    ...images.map(({ src }): Question => ['memory_get_attachment', { src }]),
    ['memory_review', { project }],
    ['memory_review', { project, decisions: true, limit: 100 }],
    ['memory_tags', { project }],
    ['memory_events_poll', { project, unconsumed_only: false }],
    ['memory_hybrid_search', { query: 'parcels grams', limit: 1, fields: ['id'] }],
    ['memory_semantic_search', { query: 'logo green pixel', limit: 1, fields: ['id'] }],
    list({ query: PURGED_WORD, follow: 'all' }),
    ...['backups', 'landlord'].map((conversation): Question => [
      'app_chat_saved',
      { conversation },
    ]),
    // A proposal can be confirmed or undone only while this digest is the one that it holds.
    ...turns
      .filter(({ change }) => change)
      .map(({ change }): Question => [
        'app_chat_state',
        { uids: change.targets.map(({ uid }) => uid) },
      ]),

    ...['superseded', 'skipped', 'settled', 'merged'].map(undo),
    ['memory_review', { memory_id: idOf('dollars'), verdict: 'update' }],
    ['memory_restore', { memory_id: idOf('Lunch') }],
    list({ fields: ['content_preview', 'tags'] }),
    ['memory_review', { project }],
  ];
}
