/**
 * A replica's sequence has no gaps, so a repair puts a void stand-in where a batch is lost. If the
 * batch turns up later, it is appended under a replica of its own, and so reaches every copy of the
 * log as any news does. It keeps its clock and request id, so it counts once where it never was lost.
 */
import { FORMAT_VERSION, type Batch, type Place } from './batch';

export const STAND_IN_PREFIX = 'lost ';
export const FOUND_PREFIX = 'found-';

const nameOf = ({ replica, seq }: Place): string => `${STAND_IN_PREFIX}${replica} ${seq}`;

/** It takes its clocks from a neighbour. */
export function standIn(place: Place, { hlc, at }: Batch): Batch {
  const request = nameOf(place);
  return {
    v: FORMAT_VERSION,
    ...place,
    hlc,
    at,
    request,
    tool: 'repair',
    changes: [],
    voided: true,
  };
}

export function isStandIn({ request }: Pick<Batch, 'request'>): boolean {
  return request.startsWith(STAND_IN_PREFIX);
}

/** `id` must be new. */
export function asFound(batches: Batch[], id: string): Batch[] {
  return batches.map((batch, index) => ({
    ...batch,
    replica: FOUND_PREFIX + id,
    seq: index + 1,
    restores: { replica: batch.replica, seq: batch.seq },
    local: { ...batch.local, lease: undefined, fork: undefined },
  }));
}
