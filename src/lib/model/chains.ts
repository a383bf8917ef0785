/** Which versions of a chain stand. A chain can fork, join and, after a sync, loop. All of it is linear. */

export interface ChainVersion {
  uid: string;
  /** Neither in the trash nor collapsed into another memory. */
  live: boolean;
  /** The versions that replace it directly. */
  newer: string[];
}

export class Chain {
  readonly #older = new Map<string, string[]>();

  /** `versions` are the oldest first, and must include the successors of each. */
  constructor(readonly versions: ChainVersion[]) {
    for (const { uid } of versions) this.#older.set(uid, []);
    for (const { uid, newer } of versions)
      for (const next of newer) this.#older.get(next)?.push(uid);
  }

  /** `uid` and all that lead to it, without those in `seen`, which gains them. */
  upTo(uid: string, seen = new Set<string>()): string[] {
    const found = seen.has(uid) ? [] : [uid];
    seen.add(uid);
    for (const version of found) {
      for (const older of this.#older.get(version) ?? []) {
        if (!seen.has(older)) found.push(older);
        seen.add(older);
      }
    }
    return found;
  }

  /** The live versions that no live one replaces, newest first. In a loop, the newest stands. */
  heads(): string[] {
    const leadingToNoEarlier = (uids: string[]): string[] => {
      const seen = new Set<string>();
      return uids.filter((uid) => this.upTo(uid, seen).length > 0);
    };
    // Of those that lead to nothing newer, each may still lead to an older one of their kind.
    const candidates = leadingToNoEarlier(this.#live().reverse());
    return leadingToNoEarlier(candidates.reverse()).reverse();
  }

  /** The versions that lead to a head. A version in the trash supersedes nothing. */
  superseded(): Set<string> {
    const [heads, found] = [this.heads(), new Set<string>()];
    for (const head of heads) this.upTo(head, found);
    for (const head of heads) found.delete(head);
    return found;
  }

  /** The heads that each version leads to, newest first. */
  headsByVersion(): Map<string, string[]> {
    const found = new Map(this.versions.map(({ uid }): [string, string[]] => [uid, []]));
    for (const head of this.heads()) for (const uid of this.upTo(head)) found.get(uid)!.push(head);
    return found;
  }

  /** The live versions, each after those that it superseded. */
  inOrder(): string[] {
    const newer = new Map(this.versions.map(({ uid, newer }) => [uid, newer]));
    // A version is placed once all before it are. Those of a loop never are, and come last.
    const waiting = new Map([...this.#older].map(([uid, older]) => [uid, older.length]));
    const depths = new Map([...waiting].filter(([, count]) => count === 0));
    for (const [uid, depth] of depths) {
      for (const next of newer.get(uid)!) {
        waiting.set(next, waiting.get(next)! - 1);
        if (waiting.get(next) === 0) depths.set(next, depth + 1);
      }
    }
    const depthOf = (uid: string): number => depths.get(uid) ?? newer.size;
    return this.#live().sort((a, b) => depthOf(a) - depthOf(b));
  }

  #live(): string[] {
    return this.versions.filter(({ live }) => live).map(({ uid }) => uid);
  }
}
