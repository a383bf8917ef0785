import { exportPieces, importFiles, type ImportOptions } from '../../src/lib/protocol/transfer';
import type { Checkout } from '../../src/lib/shared/checkout';
import type { createReplica } from './replica';

export type Replica = ReturnType<typeof createReplica>;

/** Calls as the command line does. */
export function callsOn(r: Replica) {
  return (tool: string, args: unknown) =>
    r.call(tool.replace('memory_', ''), args, { caller: 'person', project: '*' });
}

export function filesOf(files: Record<string, string | Uint8Array>, checkout?: Checkout) {
  return Object.entries(files).map(([path, data]) => ({
    path,
    checkout,
    bytes: Buffer.from(data),
  }));
}

export function bring(
  r: Replica,
  files: Record<string, string | Uint8Array>,
  options: ImportOptions = {},
) {
  return importFiles(callsOn(r), filesOf(files), options);
}

export async function exported(r: Replica, format: 'json' | 'markdown' = 'json') {
  const files: Record<string, string> = {};
  for await (const { path, text } of exportPieces(callsOn(r), format))
    files[path] = (files[path] ?? '') + text;
  return files;
}

export async function archiveOf(r: Replica) {
  return (await exported(r))['memora-export.json'];
}

/** Every memory, those in the trash too, as the export lists them. */
export async function memoriesOf(r: Replica): Promise<any[]> {
  return JSON.parse(await archiveOf(r)).memories;
}

export async function textsOf(r: Replica): Promise<string[]> {
  return (await memoriesOf(r)).map(({ content }) => content);
}

export function transactionCount(r: Replica) {
  return r.db.value('SELECT count(*) FROM batches');
}

export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
