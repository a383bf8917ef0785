/** Sync as the app and the command line see it. */
import { z } from 'zod';
import type { Failure } from './errors';

/** Where the encrypted log is kept, with what lets a device in. */
export const TARGET = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('worker'), url: z.string(), token: z.string() }),
  z.object({
    kind: z.literal('s3'),
    url: z.string(),
    region: z.string(),
    accessKeyId: z.string(),
    secretAccessKey: z.string(),
    sessionToken: z.string().optional(),
  }),
]);
export type Target = z.infer<typeof TARGET>;

export const SYNC_CHANGE = z.discriminatedUnion('type', [
  /** Starts a vault, or renews the credentials for this device's. */
  z.object({ type: z.literal('setup'), target: TARGET }),
  z.object({ type: z.literal('join'), code: z.string() }),
  /** Joins with a typed recovery secret. A Worker's token may be left empty. */
  z.object({ type: z.literal('recover'), target: TARGET, secret: z.string() }),
  /** Encrypts the vault with a new recovery secret. */
  z.object({ type: z.literal('rotate') }),
  z.object({ type: z.literal('off') }),
]);
export type SyncChange = z.infer<typeof SYNC_CHANGE>;

/** It holds nothing secret. */
export interface SyncStatus {
  kind: Target['kind'];
  url: string;
  state: 'waiting' | 'syncing' | 'synced' | 'failed';
  /** When this device last held everything that the cloud did, and the reverse. */
  lastSync: number | null;
  /** Transactions that the cloud does not have yet. */
  unsent: number;
  problem?: Failure;
}

/** What one round moved, in transactions. */
export interface Moved {
  sent: number;
  received: number;
}

export interface Invitation {
  code: string;
  secret: string;
  /** Opens the app and joins, where the endpoint serves the app. */
  link?: string;
}

export interface SyncControl {
  /** Null while sync is off. */
  readonly status: SyncStatus | null;
  /** Runs a round. To `repair` is to upload a snapshot too, which covers any damaged batch. */
  now(repair: boolean): Promise<Moved>;
  change(change: SyncChange): Promise<void>;
  invitation(): Promise<Invitation>;
}
