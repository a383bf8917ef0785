/** Real folders and repositories, and devices that are called from them as the bridge calls. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { projectOf } from '../../bridge/project';
import { Cipher } from '../../src/lib/protocol/sync/cipher';
import { newSecret } from '../../src/lib/protocol/sync/secret';
import { resultOf } from '../../src/lib/shared/calls';
import { makeFolder, makeRepository } from './git';
import { createDevice, MemoryShelf } from './sync';

const cipher = await Cipher.from(newSecret());

export function createWorld() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'memora-projects-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const at = (path: string) => join(root, path);
  const shelf = new MemoryShelf();
  const devices: ReturnType<typeof createDevice>[] = [];

  const device = () => {
    const replica = createDevice(shelf, cipher, { start: new Date().toISOString() });
    const home = at(`home${devices.push(replica)}`);
    const from = (cwd: string, tool: string, args = {}) =>
      replica.call(tool, args, { project: projectOf(home, {}, cwd) });
    return {
      ...replica,
      home,
      from,
      /** Gives the project's name. */
      save: async (cwd: string, content: string): Promise<string> =>
        (await from(cwd, 'create', { content })).memory.project,
      texts: async (cwd: string): Promise<string[]> =>
        (await from(cwd, 'list', { content_mode: 'full' })).memories.map((m) => m.content).sort(),
      projects: async (action = 'list', args = {}) => {
        const request = {
          tool: `projects_${action}`,
          args,
          project: '*',
          caller: 'person' as const,
        };
        return resultOf<any>(
          await replica.memora.call({ id: replica.store.randomId(), ...request }),
        );
      },
      /** As the first release stored it: under a name alone. */
      saveByName(project: string, content: string) {
        const { log } = replica.store;
        replica.clock.now = Date.now();
        const draft = { project, content, tags: [], metadata: {}, mentions: {} };
        log.write({ request: replica.store.randomId(), tool: 'memory_create' }, (tx) =>
          tx.replay([tx.newUid()], { kind: 'create', ...draft, number: log.numbers.next() }),
        );
      },
    };
  };
  return {
    at,
    device,
    folder: (path: string) => makeFolder(at(path)),
    repository: (path: string, remote?: string) => makeRepository(at(path), remote),
    async sync() {
      for (const replica of [...devices, ...devices]) await replica.sync();
    },
  };
}
