/** An agent's own notes, such as a MEMORY.md. They were written over time, so later ones may replace earlier ones. */
import { normaliseMetadata } from '../../model/metadata';
import type { Draft, Metadata } from '../../model/payloads';
import * as schemas from '../../model/schemas';
import { fingerprint } from '../../shared/digest';
import { allOf, everSaid, inProject } from '../../store/queries/conditions';
import { checked } from '../../text/decode';
import { absorbOne } from '../absorb/absorb';
import { splitFacts, type SplitOptions } from './facts';
import type { Job, Step } from './job';
import { tally } from './tally';

export interface Source extends Omit<SplitOptions, 'redactor'> {
  path: string;
  project: string;
}

/** By project, the fingerprints of the facts that were once skipped, and of those met in this import. */
const ledgers = new WeakMap<Job, Map<string, { skipped: Set<string>; met: Set<string> }>>();

/** The facts of a file as they would be stored. Those that cannot be are reported. */
export function draftsIn(job: Job, text: string, source: Source, more: Metadata = {}): Draft[] {
  const { path, project } = source;
  const { facts, frontMatter } = splitFacts(text, { ...source, redactor: job.redactor });
  if (facts.length === 0 && text.trim() && !/\.md\)|@\S+\.\w/.test(text))
    job.note(path, undefined, 'holds no facts.');

  return facts.flatMap(({ text, headings, line }) => {
    try {
      const metadata = normaliseMetadata({
        ...more,
        source: path,
        source_line: line,
        ...(headings.length > 0 && { context: headings.join(' > '), hierarchy: headings }),
        ...(frontMatter.has('type') && { memory_type: frontMatter.get('type') }),
        ...(frontMatter.has('description') && { description: frontMatter.get('description') }),
      });
      const content = checked(schemas.content, text);
      return { project, ...job.redactor.value({ content, tags: [], metadata }) };
    } catch (error) {
      job.reject(path, `line ${line}`, error);
      return [];
    }
  });
}

export function factSteps(job: Job, text: string, source: Source): Step[] {
  return draftsIn(job, text, source).map((fact) => ({
    size: 1,
    async run(call) {
      const known = alreadyTaken(job, fact);
      if (known) job.summary[known] += 1;
      else tally(job, source.path, fact, await absorbOne(call, fact, job.done, [], job.rehearsal));
    },
  }));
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
