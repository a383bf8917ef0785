import { z } from 'zod';
import { MemoraError } from '../../shared/errors';
import { operation } from '../operation';
import { SYNC_CHANGE, type Invitation, type Moved } from '../../shared/sync';

export const appSync = operation({
  name: 'app_sync',
  description:
    'Runs a round of sync, changes its set-up, or invites a device. Only `memora sync` and the app can do this.',
  effect: 'writes',
  audience: 'people',
  input: {
    change: SYNC_CHANGE.optional(),
    invite: z.boolean().default(false),
    repair: z.boolean().default(false),
  },
  async run(args, { store }): Promise<{ moved?: Moved; invitation?: Invitation }> {
    const { sync } = store;
    if (!sync) throw new MemoraError('sync_off', 'This engine has no network to sync over.');
    if (args.invite) return { invitation: await sync.invitation() };
    if (!args.change) return { moved: await sync.now(args.repair) };
    await sync.change(args.change);
    return {};
  },
});
