/** A misspelt project reads as an empty one, so the result has to say which it is. */
import { ALL_PROJECTS, GLOBAL_PROJECT } from '../../model/projects';
import { withinEdits } from '../../search/spelling';
import { ANY } from '../../store/queries/conditions';
import type { Call } from '../call';

const MAX_NAMED = 5;
const MAX_EDITS = 2;

/** If nothing goes by this name, a sentence with the projects that may have been meant. */
export function otherProjects({ store, project: own }: Call, name: string): string | undefined {
  if ([own, GLOBAL_PROJECT, ALL_PROJECTS].includes(name) || store.projects.isTaken(name))
    return undefined;
  const largest = store.tallies.by('project', ANY).map((project) => project.name);
  const names = [...new Set([own, ...largest, GLOBAL_PROJECT])].filter(
    (other) => other !== ALL_PROJECTS,
  );
  const alike = names.filter(
    (other) => other.startsWith(name) || withinEdits(other, name, MAX_EDITS),
  );
  const named = (alike.length > 0 ? alike : names).slice(0, MAX_NAMED);
  return `Did you mean ${named.map((other) => `"${other}"`).join(' or ')}?`;
}
