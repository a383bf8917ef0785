/** The project that a Markdown file belongs to. */
import { GLOBAL_PROJECT } from '../../model/projects';
import * as schemas from '../../model/schemas';
import { Unreadable } from '../../shared/errors';
import type { InputFile } from '../../shared/transfer';
import type { Call } from '../call';

export interface Owner {
  /** Undefined if nothing is known of where the file lies. */
  project?: string;
  /** The project of the file's repository, where the caller has named another. */
  repository?: string;
}

/** `given` is the project that the import names. */
export function ownerOf(
  call: Call,
  { checkout, repository, location, project }: InputFile,
  given: string | undefined,
  dryRun: boolean,
): Owner {
  const { projects } = call.store;
  const named = given ?? (project && projects.current.nameOf(project));
  if (checkout) {
    const own = call.enter(checkout, dryRun || named !== undefined);
    if (named === undefined || named === own) return { project: own };
    return { project: named, repository: projects.current.lastingName(own) };
  }
  if (named) return { project: named };
  if (repository) return { project: projectOfFolder(call, repository) };
  return location ? { project: GLOBAL_PROJECT } : {};
}

/** The app sees only the name of a repository's folder. */
function projectOfFolder({ store }: Call, name: string): string {
  const records = store.projects.current;
  const seen = records.sightings.filter(({ folder }) => folder.split(/[/\\]/).at(-1) === name);
  const projects = [...new Set(seen.map(({ id }) => records.nameOf(id)))];
  if (projects.length > 1)
    throw new Unreadable(`may belong to ${projects.join(' or ')}. Name the project.`);
  const slug = schemas.projectId.safeParse(name.toLowerCase().replace(/[ .]+/g, '-')).data;
  if (!projects[0] && !slug) throw new Unreadable('is in a new repository. Name its project.');
  return projects[0] ?? records.nameOf(slug!);
}
