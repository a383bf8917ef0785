/** Brings the memories of followed rule files up to date when a conversation begins. */
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Request } from '../../src/lib/shared/calls';
import type { Checkout } from '../../src/lib/shared/checkout';
import { messageOf } from '../../src/lib/shared/errors';
import type { HubClient } from '../client';
import { checkoutAt, GIT_MS } from '../project';
import { allFollowed, forgetFollowed, hasChanged, saveFollowed, type Followed } from './followed';

/** How long a conversation waits, which covers the start of an engine. What is cut short goes on at the next look. */
const PATIENCE_MS = 7_000;
/** One server can outlast many conversations, so it looks again at a call after this long. */
const FRESH_MS = 10_000;

type Caller = Pick<HubClient, 'call'>;

/** Call what it returns before reading memories. That never fails: the memory serves as it is. */
export function ruleFollower(
  home: string,
  client: Caller,
  folder: string,
): (project: Request['project']) => Promise<void> {
  let [looking, lookedAt] = [Promise.resolve(), -Infinity];
  let running = false;
  let checkout: Checkout | undefined;

  return (project) => {
    if (running || Date.now() - lookedAt < FRESH_MS) return looking;
    const here = (): Checkout =>
      typeof project === 'string' ? (checkout ??= checkoutAt(home, folder, GIT_MS.hook)) : project;
    running = true;
    const work = followAll(home, client, here, lookedAt === -Infinity)
      .catch(complain)
      .finally(() => ([running, lookedAt] = [false, Date.now()]));
    return (looking = Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]));
  };
}

function complain(error: unknown): void {
  console.error(`memora: Rule files were not followed: ${messageOf(error)}`);
}

/** `thorough` also looks for files that are new. */
async function followAll(
  home: string,
  client: Caller,
  here: () => Checkout,
  thorough: boolean,
): Promise<void> {
  for (const held of allFollowed(home)) {
    const { repository } = held;
    if (repository && repository.folder !== here().folder && repository.inode !== here().inode)
      continue;
    let followed = held;
    if (!existsSync(held.root)) {
      if (!repository) continue;
      // The repository was renamed, or the worktree removed.
      const { folder, inode } = here();
      followed = { ...held, root: folder, repository: { folder, inode } };
      saveFollowed(home, followed);
      forgetFollowed(home, held);
    }
    await follow(home, client, followed, thorough).catch(complain);
  }
}

async function follow(
  home: string,
  client: Caller,
  followed: Followed,
  thorough: boolean,
): Promise<void> {
  const mayGrow = thorough && followed.repository !== undefined;
  if (!mayGrow && !hasChanged(followed)) return;
  // Most hooks have nothing to follow, and should not load a Markdown parser.
  const [{ Root }, { readFollowed }, { callsOn }, { importFiles }] = await Promise.all([
    import('./root'),
    import('./rule-files'),
    import('./calls'),
    import('../../src/lib/protocol/transfer'),
  ]);
  const root = new Root(home, followed.root, GIT_MS.hook);
  // Its `.git` is gone, or new. Only an import can say what that means.
  if (root.tree.isRepository !== (followed.repository !== undefined)) return;
  const { files, changed, next } = await readFollowed(root, followed);
  // All of them, since a file's scope is also that of what it includes.
  if (changed.length > 0)
    await importFiles(callsOn(client), [...files.values()], { judgeLater: true });
  if (JSON.stringify(next) !== JSON.stringify(followed)) saveFollowed(home, next);
}
