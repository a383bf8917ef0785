/** Real files, and devices that import and follow them as the command, the app and the hooks do. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { projectOf } from '../../bridge/project';
import { findFiles } from '../../bridge/transfer/find-files';
import { ruleFollower } from '../../bridge/transfer/follow';
import { saveFollowed } from '../../bridge/transfer/followed';
import { readPicked } from '../../src/lib/protocol/files/picked';
import { importFiles, type ImportOptions } from '../../src/lib/protocol/transfer';
import { createWorld } from './checkouts';
import { write } from './git';
import { callsOn } from './transfer';

/** As a browser lists a file or a folder that was chosen. */
function pick(path: string) {
  const inner = statSync(path).isFile() ? [''] : readdirSync(path, { recursive: true });
  return (inner as string[])
    .filter((name) => statSync(join(path, name)).isFile())
    .map((name) => ({
      path: join(basename(path), name),
      open: async () => new Blob([readFileSync(join(path, name))]),
    }));
}

export function createDisk() {
  const world = createWorld();
  const device = () => {
    const own = world.device();
    const client = { call: (request) => own.memora.call({ id: own.store.randomId(), ...request }) };
    return {
      ...own,
      async command(path: string, options: ImportOptions = {}) {
        const projectFor = () => options.project;
        const found = await findFiles(path, own.home, { as: options.as, projectFor });
        const summary = await importFiles(callsOn(own), found.files, options);
        if (!options.dryRun) for (const one of found.followed) saveFollowed(own.home, one);
        summary.notes.push(...found.notes);
        summary.problems.push(...found.problems);
        return summary;
      },
      async drop(path: string, options: ImportOptions = {}) {
        return importFiles(callsOn(own), (await readPicked(pick(path))).files, options);
      },
      /** Starts a conversation, and gives the current texts that it sees. */
      async converse(cwd: string) {
        await ruleFollower(own.home, client, cwd)(projectOf(own.home, {}, cwd));
        return own.texts(cwd);
      },
      async memory(cwd: string, query: string) {
        return (await own.from(cwd, 'list', { query, content_mode: 'full' })).memories[0];
      },
      reviews: async (): Promise<number> => (await own.call('review', { project: '*' })).total,
      /** The current documents, as `project:key@version`. */
      async documents(): Promise<string[]> {
        const { memories } = await own.call('list', {
          project: '*',
          metadata_filters: { type: 'document_root' },
        });
        return memories
          .map((m) => `${m.project}:${m.metadata.document_key}@${m.metadata.document_version}`)
          .sort();
      },
    };
  };
  return {
    ...world,
    device,
    repository: (path: string, files = {}, remote?: string) =>
      write(world.repository(path, remote), files),
  };
}
