import { join } from 'node:path';
import { follows, type Batch, type VersionVector } from '../../src/lib/shared/batch';
import type { MemoraError } from '../../src/lib/shared/errors';
import { between, isWithin, sizeOf, spansOf, without, type Span } from '../../src/lib/shared/spans';
import { replaceFile } from '../files';
import { Readings } from './readings';
import { encode } from './records';
import { readSegment, type Contents, type Segment } from './segments';

interface Wound {
  damage: MemoraError;
  lacking: Span[];
  /** Other replicas' copies that the file does not have yet. */
  copies: Batch[];
}

/** The journal's numbered segments. Every reading is a check, and what it finds lacking can be mended. */
export class Sealed {
  /** How many records have been written anew from copies. */
  mended = 0;

  /** By the segment's index. */
  readonly #wounds = new Map<number, Wound>();
  readonly #readings = new Readings();

  constructor(
    private readonly dir: string,
    private readonly segments: () => Segment[],
    private readonly onWork: () => void,
  ) {}

  get damage(): MemoraError | undefined {
    return [...this.#wounds.values()][0]?.damage;
  }

  get lacking(): Span[] {
    return [...this.#wounds.values()].flatMap(({ lacking }) => lacking);
  }

  *after(vector: VersionVector): Generator<Batch> {
    const had = between({}, vector);
    for (const [index, segment] of this.segments().entries()) {
      if (between(vector, segment.vector).length === 0) continue;
      const { batches, lacking, damage } = this.#read(index);
      if (sizeOf(without(lacking, had)) > 0) throw damage!;
      yield* batches.filter((batch) => follows(batch, vector));
    }
  }

  checkAll(): void {
    for (const index of this.segments().keys()) this.#read(index);
  }

  /** Reads one segment that has changed, or has not been read for long. */
  checkNext(now: number): void {
    const index = this.segments().findIndex((_, at) => this.#readings.isDue(this.#pathOf(at), now));
    if (index >= 0) this.#read(index, now);
  }

  take(copies: Batch[]): void {
    for (const wound of this.#wounds.values()) {
      const fitting = copies.filter((batch) => isWithin(batch, wound.lacking));
      wound.copies = wound.copies.concat(fitting);
      wound.lacking = without(wound.lacking, spansOf(fitting));
    }
  }

  /** The lines that cannot be read stay in a file until it lacks nothing. */
  writeMended(): void {
    for (const [index, { copies, lacking: before }] of [...this.#wounds]) {
      if (copies.length === 0 && before.length > 0) continue;
      const { batches, lacking, unreadable } = this.#read(index);
      const kept = lacking.length > 0 ? unreadable.map((line) => `${line}\n`) : [];
      replaceFile(this.#pathOf(index), [...batches.map(encode), ...kept].join(''));
      this.mended += copies.length;
      this.#wounds.delete(index);
      this.#read(index);
    }
  }

  /** Gives the new segment once it has been read back, so that its batches may leave their old place. */
  add(batches: Batch[]): Segment {
    const index = this.segments().length;
    const segment = {
      file: `${String(index + 1).padStart(6, '0')}.log`,
      count: batches.length,
      vector: Object.fromEntries(batches.map(({ replica, seq }) => [replica, seq])),
    };
    replaceFile(join(this.dir, segment.file), batches.map(encode).join(''));
    const { damage } = readSegment(this.dir, [...this.segments(), segment], index);
    if (damage) throw new Error(`${segment.file} was not stored as it was written`);
    return segment;
  }

  /** Throws at a damaged segment, which is left as it is. */
  rewrite(change: (batch: Batch) => Batch): void {
    for (const index of this.segments().keys()) {
      const { batches, damage } = this.#read(index);
      if (damage) throw damage;
      const changed = batches.map(change);
      if (changed.some((batch, at) => batch !== batches[at]))
        replaceFile(this.#pathOf(index), changed.map(encode).join(''));
    }
  }

  #read(index: number, now = Date.now()): Contents {
    this.onWork();
    this.#readings.note(this.#pathOf(index), now);
    const copies = this.#wounds.get(index)?.copies ?? [];
    const contents = readSegment(this.dir, this.segments(), index, copies);
    const { damage, lacking } = contents;
    if (damage) this.#wounds.set(index, { damage, lacking, copies });
    else this.#wounds.delete(index);
    return contents;
  }

  #pathOf(index: number): string {
    return join(this.dir, this.segments()[index]!.file);
  }
}
