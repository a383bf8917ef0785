/** What a person does with projects. No memory is rewritten, so each step can be taken back. */
import type { ProjectChange } from '../../model/project-records';
import { ALL_PROJECTS, GLOBAL_PROJECT } from '../../model/projects';
import type { Checkout } from '../../shared/checkout';
import { invalid } from '../../shared/errors';
import { allOf, ANY, CURRENT, shownIn } from '../../store/queries/conditions';
import type { Store } from '../../store/store';
import type { Call } from '../call';
import { found, locate } from './locate';

export interface ProjectSummary {
  name: string;
  /** The current ones. */
  memories: number;
  /** Its earlier names. */
  formerly: string[];
  /** The projects that were merged into it. */
  merged: string[];
  remotes: string[];
  roots: string[];
  folders: string[];
}

interface Split {
  project: string;
  from: string;
  /** Memories that stay replaced by one that is now in the other project. */
  replaced: { id: number; by: number }[];
}

const MAX_REPLACED = 100;

const distinct = (values: (string | undefined)[]): string[] =>
  [...new Set(values)].filter((value) => value !== undefined);

export function listProjects({ projects, tallies }: Store): ProjectSummary[] {
  const records = projects.current;
  const counts = tallies.by('project', allOf(CURRENT, shownIn('overviews')));
  const names = [...tallies.by('project', ANY).map(({ name }) => name), ...records.names];
  return distinct(names.map((name) => records.nameOf(name)))
    .sort()
    .map((name) => {
      const id = records.idOf(name);
      const sightings = records.sightingsOf(id);
      const places = new Map(sightings.map((seen) => [seen.inode ?? seen.folder, seen.folder]));
      return {
        name,
        memories: counts.find((count) => count.name === name)?.count ?? 0,
        formerly: records.namesOf(id).filter((other) => other !== name),
        merged: [...records.records.keys()]
          .filter((other) => other !== id && records.idOf(other) === id)
          .map((other) => records.namesOf(other).at(-1)!),
        remotes: distinct(sightings.map(({ remote }) => remote)),
        roots: distinct(sightings.map(({ root }) => root)),
        folders: distinct([...places.values()]),
      };
    });
}

export function renameProject(call: Call, from: string, to: string): { from: string; to: string } {
  const { projects } = call.store;
  const records = projects.current;
  const id = records.idOf(requireProject(call.store, from, 'from'));
  assertOrdinary(to, 'to');
  const name = records.nameOf(id);
  if (name === to) throw invalid('to', `the project is called ${to} already.`);
  if (projects.isTaken(to) && records.idOf(to) !== id) {
    const holder = records.nameOf(to);
    throw invalid(
      'to',
      `${to} ${holder === to ? 'is another project' : `still leads to the project ${holder}`}. ` +
        `Choose another name, or join the two with \`memora projects merge ${name} ${holder}\`.`,
    ).plainly(
      `The name ${to} ${holder === to ? 'is taken' : `still leads to ${holder}`}. Choose another, or merge the two projects.`,
    );
  }
  return change(call, [{ kind: 'project', id, step: 'rename', name: to }], () => ({
    from: name,
    to,
  }));
}

export function mergeProjects(
  call: Call,
  from: string,
  to: string,
): { from: string; into: string } {
  const records = call.store.projects.current;
  const id = records.idOf(requireProject(call.store, from, 'from'));
  const into = records.idOf(requireProject(call.store, to, 'into'));
  if (id === into)
    throw invalid('into', `${from} and ${to} are the same project.`).plainly(
      'Those are the same project.',
    );
  return change(call, [{ kind: 'project', id, step: 'merge', into }], () => ({
    from: records.namesOf(id).at(-1)!,
    into: records.nameOf(into),
  }));
}

/** Takes a merged project out again, with the memories that were stored in it or from its checkouts. */
export function splitProject(call: Call, name: string): Split {
  const records = call.store.projects.current;
  const id = records.ownerOf(requireProject(call.store, name, 'name'));
  if (!records.records.get(id)?.into)
    throw invalid('name', `${name} has not been merged into another project.`).plainly(
      `The project ${name} has not been merged into another.`,
    );
  const undo = { kind: 'project', id, step: 'merge', into: null } as const;
  return change(call, [undo], () => splitOf(call.store, id, records.idOf(id)));
}

/** Gives a checkout, and the clones of its remote, a project of their own. The memories stay. */
export function splitCheckout(call: Call, checkout: Checkout): Split {
  const { store } = call;
  const now = locate(store, checkout);
  if (now.isNew) throw invalid('checkout', 'this folder shares no project with another.');
  const { id, changes } = found(store, checkout, now.id);
  return change(call, changes, () => splitOf(store, id, now.id));
}

function splitOf({ projects }: Store, id: string, other: string): Split {
  const [project, from] = [projects.current.nameOf(id), projects.current.nameOf(other)];
  return { project, from, replaced: projects.replacedAcross(project, from, MAX_REPLACED) };
}

function change<T>(call: Call, changes: ProjectChange[], result: () => T): T {
  return call.write((tx) => {
    tx.changeProjects(...changes);
    return result();
  });
}

function requireProject({ projects }: Store, name: string, argument: string): string {
  assertOrdinary(name, argument);
  if (projects.isTaken(name)) return name;
  throw invalid(argument, `there is no project ${name}. \`memora projects\` lists them.`).plainly(
    `There is no project ${name}.`,
  );
}

function assertOrdinary(name: string, argument: string): void {
  if (name !== GLOBAL_PROJECT && name !== ALL_PROJECTS) return;
  throw invalid(argument, `"${name}" stands for all projects. Name one of them.`);
}
