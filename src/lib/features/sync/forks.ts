/**
 * When a whole home or profile is copied, two machines can each write another batch under one replica
 * id and sequence number. The history that reaches the cloud first keeps the name there. The other
 * machine's journal cannot be renamed, so that machine translates, from the first batch that differs:
 *
 *                   on this machine      in the cloud
 *     our history   replica: seq, …      ours: 1, …
 *     theirs        theirs: 1, …         replica: seq, …
 *
 * The first batch of `theirs` records the fork, so every replica of the machine translates alike.
 */
import type { VersionVector, Place } from '../../shared/batch';
import type { Fork } from '../../store/rows';
import type { Store } from '../../store/store';

export const FORK_PREFIX = 'fork-';

/** Oldest first. Each speaks in the cloud's names as the earlier ones left them. */
export function readForks({ replication }: Store): Fork[] {
  const replicas = Object.keys(replication.batches.vector());
  return replication.forks(replicas.filter((replica) => replica.startsWith(FORK_PREFIX)));
}

/** Moves the forked replica's tail to `away`, and puts `back` in its place. */
function exchange({ replica, seq }: Place, fork: Fork, away: string, back: string): Place {
  if (replica === back) return { replica: fork.replica, seq: seq + fork.seq - 1 };
  if (replica === fork.replica && seq >= fork.seq)
    return { replica: away, seq: seq - fork.seq + 1 };
  return { replica, seq };
}

export function toCloud(forks: Fork[], place: Place): Place {
  return forks.reduce((at, fork) => exchange(at, fork, fork.ours, fork.theirs), place);
}

export function toLocal(forks: Fork[], place: Place): Place {
  return forks.reduceRight((at, fork) => exchange(at, fork, fork.theirs, fork.ours), place);
}

export function vectorToCloud(forks: Fork[], local: VersionVector): VersionVector {
  const vector = { ...local };
  for (const { replica, seq, ours, theirs } of forks) {
    const held = vector[replica] ?? 0;
    vector[ours] = Math.max(0, held - seq + 1);
    vector[replica] = held < seq - 1 ? held : seq - 1 + (vector[theirs] ?? 0);
    delete vector[theirs];
  }
  return vector;
}
