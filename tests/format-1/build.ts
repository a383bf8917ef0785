/** What the tests of the stored formats need of a build, be it this one or the release. */
import { Ledger } from '../../bridge/hub/ledger';
import { Journal } from '../../bridge/journal/journal';
import { Syncer } from '../../src/lib/features/sync/syncer';
import { exportPieces, importFiles } from '../../src/lib/protocol/transfer';
import { Cipher } from '../../src/lib/protocol/sync/cipher';
import { enrol, openShelf } from '../../src/lib/protocol/sync/enrol';
import { Vault } from '../../src/lib/protocol/sync/vault';
import { createReplica, sqlite } from '../support/replica';

export const current = {
  ...{ Cipher, Journal, Ledger, Syncer, Vault },
  ...{ createReplica, enrol, exportPieces, importFiles, openShelf, sqlite },
};

export type Build = typeof current;
