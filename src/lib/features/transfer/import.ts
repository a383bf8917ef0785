/** Imports an upload, a moment's work for each call. */
import { ALL_PROJECTS } from '../../model/projects';
import { invalid } from '../../shared/errors';
import type { Call } from '../call';
import { Job } from './job';
import { ownerOf } from './owner';
import { planImport, type ReadOptions } from './recognise';
import { Upload, uploadLost } from './uploads';

interface Round extends Omit<ReadOptions, 'ownerOf'> {
  upload: string;
  files: number;
  bytes: number;
  round: number;
  dry_run: boolean;
}

export async function importRound(
  call: Call,
  args: Round,
): Promise<Pick<Job, 'done' | 'total' | 'finished' | 'summary'>> {
  const upload = Upload.of(call.store, args.upload);
  try {
    if (args.project === ALL_PROJECTS) throw invalid('project', 'name one project, or "global".');
    // A round that comes twice was never answered, so its writes may not have stood.
    if (args.round !== upload.round++) throw uploadLost();
    if (!upload.job) {
      upload.job = new Job(call.store, args.dry_run);
      await planImport(upload.job, upload.take(args.files, args.bytes), {
        ...args,
        ownerOf: (file) => ownerOf(call, file, args.project, args.dry_run),
      });
    }
    await upload.job.advance(call);
  } catch (error) {
    upload.close();
    throw error;
  }
  const { done, total, finished, summary } = upload.job;
  if (finished) upload.close();
  // An export may have renamed a project after its memories.
  const names = summary.projects.map((name) => call.store.projects.current.nameOf(name));
  return {
    done,
    total,
    finished,
    summary: { ...structuredClone(summary), projects: [...new Set(names)] },
  };
}
