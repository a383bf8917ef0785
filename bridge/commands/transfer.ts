import { once } from 'node:events';
import { exportPieces, importFiles } from '../../src/lib/protocol/transfer';
import { counted, describeRemark, describeSummary } from '../../src/lib/shared/transfer';
import { withHub } from '../client';
import { openHome, readConfig } from '../config';
import { checkoutAt, folderOf, projectOf } from '../project';
import { anchorImported } from '../repository/caller';
import { plainLine, type Flags } from '../terminal';
import { callsOn } from '../transfer/calls';
import { ExportFolder } from '../transfer/export-folder';
import { findFiles } from '../transfer/find-files';
import { saveFollowed, stopFollowing } from '../transfer/followed';
import { withProgress } from '../transfer/progress';
import type { Root } from '../transfer/root';

const FOLLOWING =
  'Rule files are followed: a line that you remove is retired here too. --no-follow ends that.';

/** Exits with 1 if anything was not imported. */
export async function importPath(path: string, flags: Flags): Promise<void> {
  const { as } = flags;
  if (as !== undefined && as !== 'facts' && as !== 'documents')
    throw new Error(`--as must be facts or documents, but is "${as}".`);
  const config = readConfig();
  openHome(config);
  const { home } = config;
  const projectFor = (root: Root): string | undefined =>
    (flags.project as string | undefined) ?? settingFor(home, root);
  const { files, problems, notes, followed } = await findFiles(path, home, { as, projectFor });
  const options = {
    dryRun: flags['dry-run'] === true,
    project: flags.project as string,
    as,
  } as const;
  const summary = await withHub(config, (client) =>
    withProgress('Importing', async (onProgress) => {
      const imported = await importFiles(callsOn(client), files, { ...options, onProgress });
      if (!options.dryRun && imported.sources.length > 0) await anchorImported(client, home);
      return imported;
    }),
  );
  summary.problems.push(...problems);
  summary.notes.push(...notes);
  const follows = !options.dryRun && !flags['no-follow'];
  if (follows) for (const one of followed) saveFollowed(home, one);
  else if (!options.dryRun) for (const { root } of followed) stopFollowing(home, root);
  const following =
    follows && summary.sources.some(({ format }) => format === 'rules') && followed.length > 0;
  if (summary.problems.length > 0) process.exitCode = 1;

  if (flags.json) console.log(JSON.stringify(summary));
  else if (summary.sources.length > 0 || summary.problems.length === 0)
    console.log(
      [...describeSummary(summary), ...(following ? [FOLLOWING] : [])].map(plainLine).join('\n'),
    );
  else
    throw new Error(
      `Nothing was imported. ${summary.problems.map(describeRemark).map(plainLine).join('\n')}`,
    );
}

/** `MEMORA_PROJECT` names the project of the repository that the caller works in. */
function settingFor(home: string, { checkout }: Root): string | undefined {
  if (!checkout || !process.env.MEMORA_PROJECT) return undefined;
  const own = checkoutAt(home, folderOf(process.env, process.cwd()));
  return own.folder === checkout.folder ? (projectOf(home) as string) : undefined;
}

export function exportJson(): Promise<void> {
  // As when `head` has read enough.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE')
      console.error(`memora: The export was not written: ${error.message}`);
    process.exit(1);
  });
  return withHub(readConfig(), (client) =>
    withProgress('Exporting', async (onProgress) => {
      const shown = process.stdout.isTTY ? undefined : onProgress;
      for await (const { text } of exportPieces(callsOn(client), 'json', shown)) {
        if (!process.stdout.write(text)) await once(process.stdout, 'drain');
      }
    }),
  );
}

export async function exportMarkdown(dir: string): Promise<void> {
  const folder = new ExportFolder(dir);
  await withHub(readConfig(), (client) =>
    withProgress('Exporting', async (onProgress) => {
      for await (const piece of exportPieces(callsOn(client), 'markdown', onProgress))
        folder.append(piece);
    }),
  );
  console.log(`Wrote ${counted(folder.finish(), 'file')} to ${dir}.`);
}
