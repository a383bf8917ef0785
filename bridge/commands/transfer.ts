import { once } from 'node:events';
import { exportPieces, importFiles, type TransferCall } from '../../src/lib/protocol/transfer';
import { counted, describeRemark, describeSummary } from '../../src/lib/shared/transfer';
import { withHub, type HubClient } from '../client';
import { openHome, readConfig } from '../config';
import { ExportFolder } from '../transfer/export-folder';
import { findFiles } from '../transfer/find-files';
import { withProgress } from '../transfer/progress';
import { resultOf } from '../../src/lib/shared/calls';

type Flags = Record<string, string | boolean | undefined>;

function callsOn(client: HubClient): TransferCall {
  return async (tool, args) =>
    resultOf(await client.call({ tool, args, project: '*', caller: 'person', agent: 'import' }));
}

/** Exits with 1 if anything was not imported. */
export async function importPath(path: string, flags: Flags): Promise<void> {
  const { as } = flags;
  if (as !== undefined && as !== 'facts' && as !== 'documents')
    throw new Error(`--as must be facts or documents, but is "${as}".`);
  const config = readConfig();
  openHome(config);
  const { files, problems, notes } = findFiles(path, config.home);
  const options = {
    dryRun: flags['dry-run'] === true,
    project: flags.project as string,
    as,
  } as const;
  const summary = await withHub(config, (client) =>
    withProgress('Importing', (onProgress) =>
      importFiles(callsOn(client), files, { ...options, onProgress }),
    ),
  );
  summary.problems.push(...problems);
  if (flags.project === undefined) summary.notes.push(...notes);
  if (summary.problems.length > 0) process.exitCode = 1;

  // What a file holds must not steer the terminal.
  const plain = (line: string): string => line.replace(/\p{Cc}/gu, ' ');
  if (flags.json) console.log(JSON.stringify(summary));
  else if (summary.sources.length > 0 || summary.problems.length === 0)
    console.log(describeSummary(summary).map(plain).join('\n'));
  else
    throw new Error(
      `Nothing was imported. ${summary.problems.map(describeRemark).map(plain).join('\n')}`,
    );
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
