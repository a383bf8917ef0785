/** Which project a checkout belongs to. docs/projects.md gives the rules in words. */
import type { ProjectChange, ProjectRecords, Sighting } from '../../model/project-records';
import { digest } from '../../shared/digest';
import type { Checkout } from '../../shared/checkout';
import type { Store } from '../../store/store';
import { redactIdentities } from '../../store/log/redaction';
import { Redactor } from '../../text/redact';

export interface Located {
  /** The record that the checkout leads to, which may have been merged into another. */
  id: string;
  /** What the project is called once the changes are made. */
  name: string;
  /** Whether nothing is known or stored of it. */
  isNew: boolean;
  /** What the log lacks of this. Nearly always nothing. */
  changes: ProjectChange[];
}

export function sightingOf({ log }: Store, checkout: Checkout): Sighting {
  const { name, folder, inode, gitInode, remote, root } = checkout;
  const seen = { name, machine: log.machine, folder, inode, gitInode, remote, root };
  return redactIdentities(new Redactor(), seen);
}

export function locate(store: Store, checkout: Checkout): Located {
  const records = store.projects.current;
  const seen = sightingOf(store, checkout);
  const [id, ...others] = candidates(store, checkout, seen);
  if (id === undefined) return found(store, checkout);

  const fields = Object.entries(seen) as [keyof Sighting, string | undefined][];
  const known = records.sightings.some(
    (held) => held.id === id && fields.every(([key, value]) => held[key] === value),
  );
  const changes: ProjectChange[] = known ? [] : [{ kind: 'project', id, step: 'seen', seen }];

  // One checkout leads to them all, so they are one project: as when two devices each made it.
  const ids = new Set([id, ...others].map((other) => records.idOf(other)));
  const ages = [...records.records.keys(), ...ids];
  const [into, ...younger] = [...ids]
    .filter((other) => other === records.idOf(id) || !records.wereSplit(id, other))
    .sort((a, b) => ages.indexOf(a) - ages.indexOf(b)) as [string, ...string[]];
  for (const other of younger) changes.push({ kind: 'project', id: other, step: 'merge', into });
  return { id, name: records.nameOf(into), isNew: false, changes };
}

/** A new project for the checkout. It is called by its id where its name is taken. */
export function found(store: Store, checkout: Checkout, leaves?: string): Located {
  const { projects } = store;
  const seen = sightingOf(store, checkout);
  let { id } = checkout;
  while (projects.isTaken(id))
    id = `${id.slice(0, -6)}${digest(JSON.stringify([id, seen])).slice(0, 6)}`;
  const name = projects.isTaken(checkout.name) ? id : checkout.name;
  const change = { kind: 'project', id, step: 'seen', seen, name, leaves } as const;
  return { id, name, isNew: true, changes: [change] };
}

/** The ids that the checkout leads to, the surest first. */
function candidates({ projects }: Store, checkout: Checkout, seen: Sighting): string[] {
  const records = projects.current;
  const own = byInode(records, seen);
  const clones = byRemote(records, seen);
  if (own !== undefined) return clones.includes(own) ? [own, ...clones] : [...clones, own];

  const ids = clones.length > 0 ? clones : byLikeness(records, seen);
  // The first release may have shown this folder memories by name alone. They stay in view.
  const { name, since } = checkout;
  if (since !== undefined && projects.wasNamedSince(name, since)) {
    const elsewhere = ({ remote }: Sighting): boolean => !!remote && remote !== seen.remote;
    if (ids.length === 0 || !records.sightingsOf(name).some(elsewhere))
      ids.push(records.ownerOf(name));
  }
  if (ids.length > 0) return ids;

  // A project that was only ever named, as by an import, goes to the first checkout of its name.
  return (checkout.nameHeld ? [checkout.id] : [checkout.id, name])
    .filter((other) => projects.isTaken(other))
    .map((other) => records.ownerOf(other))
    .filter((id) => !records.sightings.some((held) => held.id === id))
    .slice(0, 1);
}

/** The same folder, under whatever name and remote, unless another repository has taken its place. */
function byInode({ sightings }: ProjectRecords, seen: Sighting): string | undefined {
  const last = sightings.findLast(({ inode }) => inode !== undefined && inode === seen.inode);
  const replaced = last?.remote && seen.gitInode && seen.gitInode !== last.gitInode;
  return replaced ? undefined : last?.id;
}

function byRemote({ sightings }: ProjectRecords, { remote, machine }: Sighting): string[] {
  if (remote === undefined) return [];
  const ids = sightings
    .filter((held) => held.remote === remote)
    .concat(sightings.filter((held) => held.machine === machine && held.folder === remote))
    .map(({ id }) => id);
  return [...new Set(ids)];
}

/**
 * A folder without a remote that was restored or is on another device. It has the same first commit,
 * and the same path too, or on another device the same name.
 */
function byLikeness(records: ProjectRecords, seen: Sighting): string[] {
  if (seen.remote !== undefined) return [];
  const latest = new Map(records.sightings.map((held) => [held.inode ?? held.folder, held]));
  const alike = [...latest.values()].filter(({ remote, root }) => !remote && root === seen.root);
  const isHere = (id: string): boolean =>
    records.sightingsOf(id).some(({ machine }) => machine === seen.machine);
  const twin =
    alike.findLast(({ folder }) => folder === seen.folder) ??
    alike.find(({ id, root, name }) => root !== undefined && name === seen.name && !isHere(id));
  return twin ? [twin.id] : [];
}
