/** A Markdown file that is kept whole. */
import { GLOBAL_PROJECT } from '../../model/projects';
import type { InputFile } from '../../shared/transfer';
import { inProject } from '../../store/queries/conditions';
import type { Store } from '../../store/store';
import { cutDocument } from '../documents/fragments';
import { storeDocument } from '../documents/store';
import { Identities, type Incoming, type Known } from './identity';
import type { Job, Step } from './job';

const identities = new WeakMap<Job, Identities<Known>>();

/** Without a `project`, it goes to the one that has it already, or else to the global one. */
export function documentSteps(job: Job, file: InputFile, text: string, project?: string): Step[] {
  const { store } = job;
  const { path, location } = file;
  const run: Step['run'] = async (call) => {
    try {
      const cut = cutDocument(text, keyOf(path), 'the file');
      for (const kind of cut.secrets) job.redactor.kinds.add(kind);
      const { name: key, project: owner } = identify(job, file, cut.text, project);
      const versions = store.documents.versions(key, inProject(owner));
      const newest = versions.findLast(({ trashed }) => !trashed);
      if (newest && store.present.byUid(newest.uid)!.content === cut.text) {
        job.summary.known += 1;
        return;
      }
      const metadata = location ? { source_path: location } : {};
      const draft = { project: owner, content: text, tags: [], metadata };
      if (!job.dryRun) await storeDocument(call, draft, { key, skipUnchanged: true });
      job.gained('documents', { ...draft, content: `${key}${cut.title ? `: ${cut.title}` : ''}` });
      if (newest) job.summary.new_versions += 1;
    } catch (error) {
      job.reject(path, undefined, error);
    }
  };
  return [{ size: 1, run }];
}

function identify(
  job: Job,
  { path, location }: InputFile,
  text: string,
  project: string | undefined,
): Pick<Known, 'project' | 'name'> {
  if (!identities.has(job)) identities.set(job, new Identities(documentsIn(job.store)));
  const documents = identities.get(job)!;
  const parts = location?.split('/') ?? [];
  const longer = parts.map((_, count) => keyOf(parts.slice(-count - 1).join('/')));
  const key = keyOf(path);
  const names: Incoming['names'] = [key, ...longer.filter(({ length }) => length > key.length)];
  if (location) names.push(path);
  const file = {
    names,
    location,
    movable: location !== path,
    text,
    project,
    nameSuffices: key.includes('/'),
  };

  const identity = documents.of(file);
  if (identity.remark) job.note(path, undefined, identity.remark);
  const isNewHere = !identity.known && identity.project !== GLOBAL_PROJECT;
  const [twin] = isNewHere ? documents.like(file, GLOBAL_PROJECT) : [];
  if (twin) job.note(path, undefined, `is in global too, as ${twin.name}. That one stays.`);
  return identity;
}

function keyOf(path: string): string {
  return path
    .replace(/(?<=[^/])\.\w+$/, '')
    .replace(/\p{Cc}/gu, ' ')
    .trim();
}

function documentsIn({ documents, present }: Store): Known[] {
  return documents.all().map(({ project, key, location }) => ({
    project,
    name: key,
    location: location ?? undefined,
    text() {
      const versions = documents.versions(key, inProject(project));
      const newest = versions.findLast(({ trashed }) => !trashed) ?? versions.at(-1);
      return (newest && present.byUid(newest.uid)?.content) ?? '';
    },
  }));
}
