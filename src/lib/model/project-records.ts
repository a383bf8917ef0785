/**
 * The projects as a pure function of their changes, so that replicas agree.
 *
 * A memory is filed under a project's id, which never changes. An id is a name too, and the project
 * keeps every name that it has had. A name without a record is a project all the same: its own id.
 */
import type { Identities } from '../shared/checkout';

/** Every change to a project is about this uid, since their names hang together. */
export const PROJECTS_UID = 'projects';

/** How the log names the project of a memory or a decision. The first release wrote no id. */
export interface Filing {
  project: string;
  projectId?: string;
}

/** A name without an id is its own. */
export function filedUnder({ project, projectId }: Filing): string {
  return projectId ?? project;
}

/** A checkout, as one machine saw it. */
export interface Sighting extends Identities {
  name: string;
  machine: string;
}

export type ProjectChange = { kind: 'project'; id: string } & (
  | {
      step: 'seen';
      seen: Sighting;
      /** Counts only for a new record: another device may have renamed it meanwhile. */
      name?: string;
      /** The project that the checkout is taken out of. */
      leaves?: string;
    }
  | { step: 'rename'; name: string }
  /** Null takes a merge back. */
  | { step: 'merge'; into: string | null }
);

export interface ProjectRecord {
  id: string;
  firstName?: string;
  renames: string[];
  into: string | null;
  /** Those from which a person has split it, so that only a person merges them again. */
  apartFrom: string[];
}

export class ProjectRecords {
  /** Oldest first. */
  readonly records = new Map<string, ProjectRecord>();
  /** Oldest first, each with the id of the record that it leads to. */
  sightings: (Sighting & { id: string })[] = [];
  /** The id that each name belongs to: the first to ask for it, unless it is an id itself. */
  readonly #owners: Map<string, string>;

  constructor(changes: ProjectChange[]) {
    this.#owners = new Map(changes.map(({ id }) => [id, id]));
    for (const change of changes) this.#apply(change);
  }

  /** Every name that leads to a record. */
  get names(): string[] {
    return [...this.#owners.keys()];
  }

  /** The id that a name belongs to, even if that has been merged into another. */
  ownerOf(name: string): string {
    return this.#owners.get(name) ?? name;
  }

  /** The id of the project that a name leads to, through all merges. */
  idOf(name: string): string {
    return this.#path(this.ownerOf(name)).at(-1)!;
  }

  /** What the project that a name leads to is called today. */
  nameOf(name: string): string {
    const id = this.idOf(name);
    const renames = this.records.get(id)?.renames ?? [];
    return renames.findLast((other) => this.idOf(other) === id) ?? this.filing(id).project;
  }

  /** The names that a record has had, the latest last. */
  namesOf(id: string): string[] {
    const renames = this.records.get(id)?.renames.filter((name) => this.ownerOf(name) === id) ?? [];
    return [...new Set([this.filing(id).project, ...renames].reverse())].reverse();
  }

  /** With the project's first name, the only one under which the first release finds it. */
  filing(id: string): Required<Filing> {
    const first = this.records.get(id)?.firstName;
    return { project: first && this.ownerOf(first) === id ? first : id, projectId: id };
  }

  /** The one name of a project that no rename changes. */
  lastingName(name: string): string {
    return this.filing(this.idOf(name)).project;
  }

  sightingsOf(name: string): Sighting[] {
    const id = this.idOf(name);
    return this.sightings.filter((seen) => this.idOf(seen.id) === id);
  }

  wereSplit(a: string, b: string): boolean {
    const pair = [this.idOf(a), this.idOf(b)].sort().join();
    return [...this.records.values()].some(({ id, apartFrom }) =>
      apartFrom.some((other) => [this.idOf(id), this.idOf(other)].sort().join() === pair),
    );
  }

  #apply(change: ProjectChange): void {
    const { id } = change;
    const isNew = !this.records.has(id);
    if (isNew) this.records.set(id, { id, renames: [], into: null, apartFrom: [] });
    const record = this.records.get(id)!;

    switch (change.step) {
      case 'seen': {
        const { seen, name, leaves } = change;
        if (isNew && name) record.firstName = this.#claim(name, id);
        if (leaves) {
          record.apartFrom.push(leaves);
          this.sightings = this.sightings.filter((other) => !isSameCheckout(other, seen));
        }
        this.sightings.push({ ...seen, id });
        break;
      }
      case 'rename':
        record.renames.push(this.#claim(change.name, id));
        break;
      case 'merge':
        if (change.into === null) {
          if (record.into) record.apartFrom.push(record.into);
          record.into = null;
          // Two devices may have merged a pair in both directions. The first stands.
        } else if (!this.#path(change.into).includes(id)) record.into = change.into;
    }
  }

  #claim(name: string, id: string): string {
    if (!this.#owners.has(name)) this.#owners.set(name, id);
    return name;
  }

  /** The id, and those that it was merged into in turn. */
  #path(id: string): string[] {
    const into = this.records.get(id)?.into;
    return into ? [id, ...this.#path(into)] : [id];
  }
}

/** Clones of one remote count as the same. */
function isSameCheckout(a: Sighting, b: Sighting): boolean {
  return (['remote', 'inode'] as const).some((key) => a[key] !== undefined && a[key] === b[key]);
}
