/** The source of the release, from the checkout that `scripts/with-release.sh` names. */
import { join } from 'node:path';
import type { Build } from './build';

export const RELEASE = process.env.MEMORA_RELEASE!;
if (!RELEASE) throw new Error('Run this through scripts/with-release.sh.');

const MODULES = [
  'bridge/hub/ledger',
  'bridge/journal/journal',
  'bridge/sync/files',
  'src/lib/chat/respond',
  'src/lib/chat/settle',
  'src/lib/core/sync/syncer',
  'src/lib/core/transfer/client',
  'src/lib/sync/cipher',
  'src/lib/sync/enrol',
  'src/lib/sync/setup',
  'src/lib/sync/vault',
  'tests/support/replica',
];

export const released = {} as Build & Record<string, any>;
for (const path of MODULES)
  Object.assign(released, await import(/* @vite-ignore */ join(RELEASE, `${path}.ts`)));
