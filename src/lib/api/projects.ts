/** What `memora projects` calls. */
import {
  listProjects,
  mergeProjects,
  renameProject,
  splitCheckout,
  splitProject,
} from '../features/projects/manage';
import { checkout, newName, projectName } from '../model/schemas';
import { operation, readByPeople } from './operation';

const writtenByPeople = { effect: 'writes', audience: 'people' } as const;

const list = operation({
  name: 'projects_list',
  description: 'The projects, for `memora projects`. Agents see their counts in memory_stats.',
  ...readByPeople,
  input: {},
  run: (_, { store, project }) => ({ here: project, projects: listProjects(store) }),
});

const rename = operation({
  name: 'projects_rename',
  description: 'It renames a project, for `memora projects rename`.',
  ...writtenByPeople,
  input: { from: projectName, to: newName },
  run: ({ from, to }, call) => renameProject(call, from, to),
});

const merge = operation({
  name: 'projects_merge',
  description: 'It joins two projects, for `memora projects merge`.',
  ...writtenByPeople,
  input: { from: projectName, into: projectName },
  run: ({ from, into }, call) => mergeProjects(call, from, into),
});

const split = operation({
  name: 'projects_split',
  description: 'It takes a merged project out again, for `memora projects split NAME`.',
  ...writtenByPeople,
  input: { name: projectName },
  run: ({ name }, call) => splitProject(call, name),
});

const splitHere = operation({
  name: 'projects_split_checkout',
  description: 'It gives a checkout a project of its own, for `memora projects split`.',
  ...writtenByPeople,
  input: { checkout },
  run: (args, call) => splitCheckout(call, args.checkout),
});

export const PROJECT_OPERATIONS = [list, rename, merge, split, splitHere] as const;
