/** The Python Memora's export and import tools: plain records, without history. */
import type { Draft } from '../../../model/payloads';
import { homeOf } from '../../../model/projects';
import {
  allOf,
  inProject,
  LIVE,
  STANDS_ALONE,
  visibleTo,
  withText,
  withUids,
} from '../../../store/queries/conditions';
import type { Memory } from '../../../model/memory';
import { BY_NUMBER } from '../../../store/queries/orders';
import type { Store } from '../../../store/store';
import { digest } from '../../../shared/digest';
import { formatTime } from '../../../shared/time';
import type { Call } from '../../call';
import type { Written } from '../../results/written';
import { Job, type Step } from '../job';
import { readEntries } from './entries';
import { recordSteps, type IncomingRecord } from '../records';
import { fitRecord, page, type Paging } from '../../results/paging';
import { outdatedOf, warningOf, type Warned } from '../../results/records';
import { beside, linksOf } from '../../results/related';
import { isRecord } from '../../../shared/json';

interface Imported extends Pick<Written, 'warnings'>, Warned {
  imported: number;
  skipped: number;
  errors: { index: number; error: string }[];
  total_errors: number;
  replaced?: boolean;
  trashed?: number;
  ids?: number[];
  message?: string;
}

/** More than fit an agent's page. */
const RECORDS_PER_PAGE = 400;
const TRASHED_PER_STEP = 50;
const ERRORS_SHOWN = 10;
const TYPED_TAG = /(?:^|\/)(?:todos|issues|sections|documents)$/;

export function exportRecords(
  call: Call,
  offset: number,
  project = call.project,
): { count: number; total: number; memories: object[] } & Paging {
  const { present } = call.store;
  const scope = allOf(visibleTo(project), LIVE);
  const total = present.count(scope);
  const memories = present.select(scope, {
    order: BY_NUMBER,
    limit: call.paged ? RECORDS_PER_PAGE : -1,
    offset,
  });
  const render = (memory: Memory): object => {
    const { number, content, metadata, tags } = memory;
    const links = linksOf(call.store, memory);
    return fitRecord(call, {
      id: number,
      content,
      outdated: outdatedOf(present, memory),
      metadata: Object.keys(metadata).length > 0 ? metadata : null,
      tags,
      system_tags: metadata.type ? tags.filter((tag) => TYPED_TAG.test(tag)) : [],
      created_at: formatTime(memory.createdAt),
      // A project's own records name none, so that another project can take them.
      ...(memory.project !== project && { project: memory.project }),
      ...(links.length > 0 && beside(call, links)),
    });
  };
  const { items, paging } = page(call, memories, offset, render, offset + memories.length < total);
  return { count: items.length, total, memories: items, ...paging };
}

/** `named` is the project for all of them, whichever they name themselves. */
export async function importRecords(
  call: Call,
  data: unknown[],
  strategy: 'append' | 'merge' | 'replace',
  named?: string,
): Promise<Imported> {
  const { store } = call;
  const project = named ?? homeOf(call.project);
  const [first] = data;
  const list: unknown[] =
    data.length === 1 && isRecord(first) && Array.isArray(first.memories) ? first.memories : data;
  // The same for a retry, which then finds what the first attempt wrote.
  const seed = String(call.written(0)?.reply ?? call.write((tx) => tx.newUid(), 0));

  const job = new Job(store, false);
  const own = new Set<string>();
  const byText = new Map<string, string>();
  const identify = ({ draft }: IncomingRecord, position: string): string => {
    const uid = digest(`${seed}\n${position}`);
    const key = `${draft.project}\n${draft.content}`;
    const merges = strategy === 'merge' || (strategy === 'replace' && draft.project !== project);
    const match = merges ? (byText.get(key) ?? holderOf(store, draft)) : undefined;
    if (match === undefined || match === uid) own.add(uid);
    byText.set(key, match ?? uid);
    return match ?? uid;
  };
  const entries = list.map((entry, index) => ({ position: String(index), entry }));
  const forceProject = named !== undefined;
  const records = await readEntries(job, 'data', entries, project, { forceProject, identify });
  const { problems, notes } = job.summary;
  const errors = {
    errors: problems
      .slice(0, ERRORS_SHOWN)
      .map(({ position, message }) => ({ index: Number(position), error: message })),
    total_errors: problems.length,
  };
  if (strategy === 'replace' && problems.length > 0) {
    const message = 'Nothing was changed. Mend the records under errors, and call again.';
    return { imported: 0, skipped: 0, ...errors, replaced: false, message };
  }

  const old = strategy === 'replace' ? liveUids(store, project).filter((uid) => !own.has(uid)) : [];
  const fresh = records.map((record) => ({ ...record, number: undefined }));
  job.plan('python_json', [...(await recordSteps(job, fresh)), ...trashSteps(old)]);
  await job.advance(call, true);

  const secrets = job.summary.secrets_redacted;
  return call.write(() => ({
    imported: own.size,
    skipped: list.length - problems.length - own.size,
    ...errors,
    ...(strategy === 'replace' && { replaced: true, trashed: old.length }),
    ids: store.present.pluck('number', withUids([...own]), { order: BY_NUMBER }),
    ...(secrets.length > 0 && { warnings: { secrets_redacted: secrets } }),
    ...warningOf(
      notes.slice(0, ERRORS_SHOWN).map(({ position, message }) => `data[${position}] ${message}`),
    ),
  }));
}

function holderOf({ present }: Store, { project, content }: Draft): string | undefined {
  return present.pluck('uid', allOf(withText(content), inProject(project), LIVE))[0];
}

function liveUids({ present }: Store, project: string): string[] {
  return present.pluck('uid', allOf(inProject(project), LIVE, STANDS_ALONE), { order: BY_NUMBER });
}

function trashSteps(uids: string[]): Step[] {
  return Array.from({ length: Math.ceil(uids.length / TRASHED_PER_STEP) }, (_, step) => {
    const some = uids.slice(step * TRASHED_PER_STEP, (step + 1) * TRASHED_PER_STEP);
    const run: Step['run'] = (call) =>
      call.write((tx) => some.forEach((uid) => tx.trash(uid, 'replaced by an import')));
    return { size: some.length, run };
  });
}
