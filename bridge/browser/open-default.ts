import { spawn } from 'node:child_process';
import { release } from 'node:os';

/** An opener that still runs after this long has become the browser. */
const SETTLE_MS = 3_000;
const POWERSHELL_IN_WSL = '/mnt/c/Windows/System32/WindowsPowerShell/v1.0/powershell.exe';

/** Those that `xdg-open` knows. */
const TEXT_BROWSER = /\b(?:www-browser|links2?|elinks|lynx|w3m)\b/;

export interface Machine {
  platform: NodeJS.Platform;
  /** The kernel's, since a client may pass on none of WSL's variables. */
  release: string;
  env: NodeJS.ProcessEnv;
}

const here = (): Machine => ({ platform: process.platform, release: release(), env: process.env });

const isWsl = ({ platform, release, env }: Machine): boolean =>
  platform === 'linux' && (/microsoft/i.test(release) || Boolean(env.WSL_DISTRO_NAME));

/** Without a screen, `xdg-open` starts a text browser and reports success. */
export function hasScreen(machine = here()): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, BROWSER, SSH_CONNECTION } = machine.env;
  if (machine.platform === 'darwin' || machine.platform === 'win32') return !SSH_CONNECTION;
  // An editor's remote terminal names a program that opens the link on the user's own machine.
  const hasOpener = BROWSER && !TEXT_BROWSER.test(BROWSER);
  return Boolean(DISPLAY || WAYLAND_DISPLAY || hasOpener) || (isWsl(machine) && !SSH_CONNECTION);
}

/** The commands that may open an address, best first. */
export function openers(url: string, machine: Machine): string[][] {
  if (machine.platform === 'darwin') return [['open', url]];
  if (machine.platform === 'win32') return [['rundll32', 'url.dll,FileProtocolHandler', url]];
  if (!isWsl(machine)) return [['xdg-open', url]];
  const start = ['-NoProfile', '-Command', `Start-Process '${url.replaceAll("'", "''")}'`];
  return [
    ['wslview', url],
    ['powershell.exe', ...start],
    [POWERSHELL_IN_WSL, ...start],
    ['xdg-open', url],
  ];
}

/** Opens an address in the user's default browser. False if there is no way to. */
export async function openDefaultBrowser(url: string, machine = here()): Promise<boolean> {
  if (!hasScreen(machine)) return false;
  for (const command of openers(url, machine)) if (await succeeds(command, machine)) return true;
  return false;
}

function succeeds([command, ...args]: string[], { env }: Machine): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(command!, args, { stdio: 'ignore', detached: true, env });
    const timer = setTimeout(() => resolve(true), SETTLE_MS);
    const end = (opened: boolean): void => {
      clearTimeout(timer);
      resolve(opened);
    };
    child.once('error', () => end(false)).once('exit', (code) => end(code === 0));
    child.unref();
  });
}
