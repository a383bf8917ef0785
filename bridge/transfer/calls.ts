import type { TransferCall } from '../../src/lib/protocol/transfer';
import { resultOf } from '../../src/lib/shared/calls';
import type { HubClient } from '../client';

export function callsOn(client: Pick<HubClient, 'call'>): TransferCall {
  return async (tool, args) =>
    resultOf(await client.call({ tool, args, project: '*', caller: 'person', agent: 'import' }));
}
