/** What absorbing one imported fact adds to the summary. */
import type { Draft } from '../../model/payloads';
import { sourceOf } from '../../model/rule-lines';
import { preview } from '../../shared/preview';
import { NO_JUDGE } from '../absorb/plan';
import type { DecisionReport } from '../absorb/report';
import type { Job } from './job';

const UNJUDGED =
  'the models are not there yet, so facts are only compared by their text for now. Other duplicates and conflicts are found once the download is done.';

export function tally(job: Job, path: string, fact: Draft, decision: DecisionReport): void {
  const { summary, store, rehearsal } = job;
  if (decision.action === 'skipped') {
    if (decision.label) summary.duplicates += 1;
    return;
  }
  job.gained('added', fact);
  if (decision.label === 'update') summary.superseded += 1;
  for (const { id, fact_index, preview: text = '', suspected } of decision.doubts ?? []) {
    const other = id === null ? rehearsal?.factAt(fact_index!) : store.present.byNumber(id);
    summary.conflicts.push({
      id: decision.memory_id ?? null,
      text: preview(fact.content, 160),
      line: lineOf(fact),
      other_id: id,
      other_text: text,
      other_line: other && lineOf(other),
      suspected,
    });
  }
  if (decision.judge === NO_JUDGE && !summary.notes.some(({ message }) => message === UNJUDGED))
    job.note(path, undefined, UNJUDGED);
}

function lineOf({ metadata }: Draft): string | undefined {
  const source = sourceOf(metadata);
  return source?.line ? `${source.file}:${source.line}` : undefined;
}
