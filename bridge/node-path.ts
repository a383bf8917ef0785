import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';

const USUAL_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin'];

/**
 * A path to this Node that outlasts its upgrade, if there is one. `process.execPath` has all links
 * resolved, and so often names a version.
 */
export function lastingNode(
  real = process.execPath,
  { PATH = '' }: NodeJS.ProcessEnv = process.env,
  startedAs = process.argv0,
): string {
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  const candidates = [
    // Homebrew keeps this link for every formula, even one that is not on the PATH.
    real.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'),
    real.replace(/node-versions([/\\])[^/\\]+[/\\]installation/, 'aliases$1default'),
    startedAs,
    ...[...PATH.split(delimiter), ...USUAL_FOLDERS].map((folder) => join(folder, name)),
  ];
  const isLink = (path: string): boolean =>
    path !== real && existsSync(path) && realpathSync(path) === realpathSync(real);
  // fnm makes a link for each shell, and a package's goes with the package.
  const lasts = (path: string): boolean =>
    isAbsolute(path) && !/fnm_multishells|node_modules/.test(dirname(path));
  return candidates.filter(lasts).find(isLink) ?? real;
}

/** Looked up at the start, since an upgrade may remove this Node while it runs. */
export const NODE = lastingNode();
