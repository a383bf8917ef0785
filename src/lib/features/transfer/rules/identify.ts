/** Which rule file of which project an incoming one is, and where it holds. */
import type { Memory } from '../../../model/memory';
import { GLOBAL_PROJECT } from '../../../model/projects';
import { ruleLineOf, type RuleLine } from '../../../model/rule-lines';
import { isNamedAsRules, scopeOf } from '../../../shared/rule-files';
import type { InputFile } from '../../../shared/transfer';
import { RULE_LINE } from '../../../store/queries/conditions';
import { BY_NUMBER } from '../../../store/queries/orders';
import type { Store } from '../../../store/store';
import { composed } from '../../../text/comparable';
import { Identities, type Known } from '../identity';
import type { Job } from '../job';
import type { Owner } from '../owner';
import { stands } from './changes';
import type { RuleFile } from './steps';

type KnownFile = Known & Omit<RuleLine, 'line'>;

const identities = new WeakMap<Job, Identities<KnownFile>>();

export function identifyRules(
  job: Job,
  { path, location, checkout, scope: given }: InputFile,
  text: string,
  { project, repository }: Owner,
): Pick<RuleFile, 'project' | 'file' | 'scope' | 'repository' | 'formerNames'> {
  // The first folder of a path is the one that was chosen.
  const scope = given ?? scopeOf(location === path ? path : path.replace(/^[^/.]*\//, ''), text);
  if (project && location) {
    const top = location === path ? checkout?.folder.split(/[/\\]/).at(-1) : undefined;
    const parts = (top ? `${top}/${path}` : path).split('/');
    const formerNames = parts.slice(0, -1).map((_, from) => parts.slice(from).join('/'));
    return { project, file: job.redactor.text(composed(location)), scope, repository, formerNames };
  }

  if (!identities.has(job)) identities.set(job, new Identities(ruleFilesIn(job.store)));
  const inOneProject = (project ?? GLOBAL_PROJECT) !== GLOBAL_PROJECT;
  const nameSuffices = path.includes('/') || (inOneProject && isNamedAsRules(path));
  const found = identities.get(job)!.of({ names: [composed(path)], text, project, nameSuffices });
  if (found.remark) job.note(path, undefined, found.remark);
  return {
    project: found.project,
    file: job.redactor.text(found.name),
    // A file that comes without its folder still speaks for that.
    scope: found.known && found.name !== path && scope.length === 0 ? found.known.scope : scope,
    repository: found.known?.repository,
    formerNames: [],
  };
}

function ruleFilesIn({ present }: Store): KnownFile[] {
  const files = new Map<string, Memory[]>();
  for (const memory of present.select(RULE_LINE, { order: BY_NUMBER }).filter(stands)) {
    const { file, repository } = ruleLineOf(memory.metadata)!;
    const key = JSON.stringify([memory.project, repository, file]);
    if (!files.has(key)) files.set(key, []);
    files.get(key)!.push(memory);
  }
  return [...files.values()].map((lines) => {
    const { project, metadata } = lines[0]!;
    const own = ruleLineOf(metadata)!;
    const text = (): string => lines.map(({ content }) => content).join('\n');
    return { ...own, project, name: own.file, text };
  });
}
