import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { readIfThere } from './files';

interface Folders {
  home: string;
  models: string;
}

// Not plain "memora": the Python Memora keeps its database there.
const NAME = 'memora-pwa';

export function defaultFolders(): Folders {
  if (process.platform === 'win32') return windowsFolders(homedir(), process.env.LOCALAPPDATA);
  const { data, cache } = envPaths(NAME, { suffix: '' });
  return { home: data, models: join(cache, 'models') };
}

/**
 * What the programs of a packaged app, such as Claude Desktop, write to AppData goes to a folder of
 * that app's own. So new folders are outside it. One that is there already stays in use, in either place.
 */
export function windowsFolders(user: string, local = localOf(user)): Folders {
  const first = (own: string, former: string, mark = ''): string =>
    existsSync(join(own, mark)) ? own : (inAppData(local, former, mark)[0] ?? own);
  return {
    home: first(windowsHome(user), 'Data', 'token'),
    models: first(join(user, '.cache', NAME, 'models'), join('Cache', 'models')),
  };
}

const windowsHome = (user: string): string => join(user, `.${NAME}`);
const localOf = (user: string): string => join(user, 'AppData', 'Local');

function inAppData(local: string, folder: string, mark: string): string[] {
  const places = [local, ...redirected(local)].map((root) => join(root, NAME, folder));
  return places.filter((place) => existsSync(join(place, mark)));
}

function redirected(local: string): string[] {
  const packages = join(local, 'Packages');
  try {
    return readdirSync(packages).map((name) => join(packages, name, 'LocalCache', 'Local'));
  } catch {
    return [];
  }
}

/** Homes that were made apart from this one, as by Claude Desktop, and whose memories it lacks. */
export function otherHomes(
  home: string,
  local = process.env.LOCALAPPDATA ?? localOf(homedir()),
): string[] {
  // Inside a packaged app, one home shows under two paths.
  const tokenIn = (folder: string): string | undefined => readIfThere(join(folder, 'token'));
  return inAppData(local, 'Data', 'token').filter((other) => tokenIn(other) !== tokenIn(home));
}

/** What to do about a home that a packaged app would redirect. */
export function homeAdvice(home: string, user = homedir()): string | undefined {
  if (!/\\AppData\\/i.test(home)) return undefined;
  return (
    'Claude Desktop keeps what is written to AppData to itself, and deletes it when it is uninstalled. ' +
    `Close your agents, run \`memora stop\`, move this folder to ${windowsHome(user)} and run \`memora setup\`.`
  );
}
