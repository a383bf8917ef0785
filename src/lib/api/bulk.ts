/** What the app does to many memories at once. */
import { z } from 'zod';
import * as inputs from './inputs';
import { actOnAll } from '../features/bulk/act';
import { purgeAll } from '../features/bulk/purge';
import { undoAll } from '../features/bulk/undo';
import { CLOSED_REASONS } from '../model/items';
import { newName } from '../model/schemas';
import { operation } from './operation';

const { uids } = inputs;

const action = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['tag', 'untag']), tags: inputs.tags }),
  z.object({ kind: z.literal('move'), to: newName }),
  z.object({ kind: z.enum(['pin', 'unpin', 'restore']) }),
  z.object({
    kind: z.literal('delete'),
    earlier: z
      .boolean()
      .optional()
      .describe('Delete their earlier versions too. Without it, the call asks if there are any.'),
  }),
  z.object({ kind: z.literal('status'), status: z.enum(['open', ...CLOSED_REASONS]) }),
]);

const bulk = operation({
  name: 'app_bulk',
  description: 'It changes the memories that are selected in the app, all or none of them.',
  effect: 'writes',
  audience: 'people',
  input: { uids, action },
  run: (args, call) => actOnAll(call, args.uids, args.action),
});

const undo = operation({
  name: 'app_bulk_undo',
  description: 'It takes back a change of the selected memories, for the app.',
  effect: 'writes',
  audience: 'people',
  input: { write: z.string() },
  run: ({ write }, call) => undoAll(call, write),
});

const purge = operation({
  name: 'app_bulk_purge',
  description: 'It erases memories that are in the trash, for the app.',
  effect: 'destroys',
  audience: 'people',
  input: { uids },
  run: (args, call) => purgeAll(call, args.uids),
});

export const BULK_OPERATIONS = [bulk, undo, purge] as const;
