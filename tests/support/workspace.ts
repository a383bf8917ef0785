/** A real repository with files in it, and a store that is called from there as the bridge calls. */
import { join } from 'node:path';
import { projectOf } from '../../bridge/project';
import { Inspector } from '../../bridge/repository/inspector';
import { resultOf } from '../../src/lib/shared/calls';
import { answer, remoteRepository } from '../../src/lib/shared/repository';
import { createWorld } from './checkouts';
import { git, makeFolder, write } from './git';

type Files = Record<string, string | Uint8Array>;
type World = ReturnType<typeof createWorld>;

/** An agent that stays in one folder, with all that its process keeps between calls. */
export function agentIn(device: ReturnType<World['device']>, folder: string, env = {}) {
  const project = projectOf(device.home, env, folder);
  const inspector = new Inspector(device.home, folder, project);
  const call = async (tool: string, args = {}, pace: 'hurried' | 'thorough' = 'hurried') => {
    const paced = inspector.repository(pace);
    // A hurried call gives up on branches after a time, and no test may depend on the clock.
    const own = paced && { ...paced, branches: inspector.repository('thorough')!.branches };
    const sent = (value: unknown) => JSON.parse(JSON.stringify(value));
    const repository =
      own && remoteRepository(async (inquiry) => resultOf(sent(await answer(own, sent(inquiry)))));
    const isTool = !/^(hook|repository)_/.test(tool);
    const request = { project, ...(!isTool && { tool, caller: 'person' }) };
    return device.call(tool, args, request, { repository });
  };
  const commit = (files: Files = {}, message = 'change') => {
    write(folder, files);
    git(folder, 'add', '-A');
    git(folder, 'commit', '--allow-empty', '-m', message);
  };
  const get = async (memory_id: number) => (await call('get', { memory_id, follow: 'all' })).memory;
  return {
    folder,
    inspector,
    call,
    commit,
    get,
    git: (...args: string[]) => String(git(folder, ...args)).trim(),
    write: (files: Files) => write(folder, files),
    at: (path: string) => join(folder, path),
    note: async (content: string, args = {}): Promise<number> =>
      (await call('create', { content, ...args })).memory.id,
    drift: async (id: number) => (await get(id)).drift,
  };
}

export function createWorkspace(files: Files = {}) {
  const world = createWorld();
  const device = world.device();
  const folder = makeFolder(world.at('shop'));
  git(folder, 'init', '-b', 'main');
  git(folder, 'remote', 'add', 'origin', 'https://example.com/acme/shop.git');
  const agent = agentIn(device, folder);
  agent.commit(files, 'first');
  return { ...agent, world, device };
}
