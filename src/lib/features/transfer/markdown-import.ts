/** Markdown comes in as facts, through absorb, or whole, as a document. */
import { Unreadable } from '../../shared/errors';
import { allOf, everSaid, inProject } from '../../store/queries/conditions';
import { NO_JUDGE } from '../absorb/plan';
import { cutDocument } from '../documents/fragments';
import { storeDocument } from '../documents/store';
import { LIMITS } from '../../shared/limits';
import type { Draft } from '../../model/payloads';
import { absorbOne } from '../absorb/absorb';
import type { DecisionReport } from '../absorb/report';
import * as schemas from '../../model/schemas';
import { normaliseMetadata } from '../../model/metadata';
import { fingerprint } from '../../shared/digest';
import { preview } from '../../shared/preview';
import { checked } from '../../text/decode';
import { splitFacts, type SplitOptions } from './facts';
import type { Job, Step } from './job';

interface Place extends Omit<SplitOptions, 'redactor'> {
  path: string;
  project: string;
}

/** By project, the fingerprints of the facts that were once skipped, and of those met in this import. */
const ledgers = new WeakMap<Job, Map<string, { skipped: Set<string>; met: Set<string> }>>();

export function factSteps(job: Job, text: string, place: Place): Step[] {
  checkLength(text);
  const { path, project } = place;
  const { facts, frontMatter } = splitFacts(text, { ...place, redactor: job.redactor });
  if (facts.length === 0 && !text.includes('.md)')) job.note(path, undefined, 'holds no facts.');

  return facts.map(({ text, headings, line }) => ({
    size: 1,
    async run(call) {
      try {
        const metadata = normaliseMetadata({
          source: path,
          ...(headings.length > 0 && { context: headings.join(' > '), hierarchy: headings }),
          ...(frontMatter.has('type') && { memory_type: frontMatter.get('type') }),
          ...(frontMatter.has('description') && { description: frontMatter.get('description') }),
        });
        const content = checked(schemas.content, text);
        const fact: Draft = { project, ...job.redactor.value({ content, tags: [], metadata }) };
        const known = alreadyTaken(job, fact);
        if (known) job.summary[known] += 1;
        else tally(job, path, fact, await absorbOne(call, fact, job.done, [], job.rehearsal));
      } catch (error) {
        job.reject(path, line === undefined ? undefined : `line ${line}`, error);
      }
    },
  }));
}

export function documentSteps(job: Job, path: string, text: string, project: string): Step[] {
  checkLength(text);
  const key = path
    .replace(/\.\w+$/, '')
    .replace(/\p{Cc}/gu, ' ')
    .trim();
  const run: Step['run'] = async (call) => {
    const { present, documents } = job.store;
    try {
      const cut = cutDocument(text, key, 'the file');
      for (const kind of cut.secrets) job.redactor.kinds.add(kind);
      const newest = documents.versions(key, inProject(project)).at(-1);
      if (newest && present.byUid(newest.uid)!.content === cut.text) {
        job.summary.known += 1;
        return;
      }
      const draft = { project, content: text, tags: [], metadata: {} };
      if (!job.dryRun) await storeDocument(call, draft, { key, skipUnchanged: true });
      job.gained('documents', { project, content: `${key}${cut.title ? `: ${cut.title}` : ''}` });
    } catch (error) {
      job.reject(path, undefined, error);
    }
  };
  return [{ size: 1, run }];
}

function checkLength(text: string): void {
  if (text.length > LIMITS.documentChars)
    throw new Unreadable(`has over ${LIMITS.documentChars} characters. Split it up.`);
}

/**
 * Absorb would take back a fact that has since been replaced, edited or deleted, and log every
 * skip again. So a text that the project has ever held or skipped is not offered to it.
 */
function alreadyTaken(job: Job, { project, content }: Draft): 'known' | 'duplicates' | undefined {
  if (!ledgers.has(job)) ledgers.set(job, new Map());
  const byProject = ledgers.get(job)!;
  if (!byProject.has(project))
    byProject.set(project, {
      skipped: new Set(job.store.decisions.skippedTexts(project).map(fingerprint)),
      met: new Set(),
    });
  const { skipped, met } = byProject.get(project)!;
  const print = fingerprint(content);
  if (met.has(print)) return 'duplicates';
  met.add(print);
  const held = job.store.present.has(allOf(everSaid(content), inProject(project)));
  return held || skipped.has(print) ? 'known' : undefined;
}

function tally(job: Job, path: string, fact: Draft, decision: DecisionReport): void {
  const { summary } = job;
  if (decision.action === 'skipped') {
    if (decision.label) summary.duplicates += 1;
    return;
  }
  job.gained('added', fact);
  if (decision.label === 'update') summary.superseded += 1;
  for (const { id, preview: other = '', suspected } of decision.doubts ?? []) {
    const own = { id: decision.memory_id ?? null, text: preview(fact.content, 160) };
    summary.conflicts.push({ ...own, other_id: id, other_text: other, suspected });
  }
  const unjudged =
    'the models are not there yet, so facts are only compared by their text for now. Other duplicates and conflicts are found once the download is done.';
  if (decision.judge === NO_JUDGE && !summary.notes.some(({ message }) => message === unjudged))
    job.note(path, undefined, unjudged);
}
