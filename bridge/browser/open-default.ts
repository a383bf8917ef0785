import { spawn } from 'node:child_process';

/** An opener that still runs after this long has become the browser. */
const SETTLE_MS = 3_000;

/** Opens an address in the user's default browser. False if there is no way to. */
export function openDefaultBrowser(url: string): Promise<boolean> {
  const [command, ...args] =
    process.platform === 'darwin'
      ? ['open']
      : process.platform === 'win32'
        ? ['rundll32', 'url.dll,FileProtocolHandler']
        : ['xdg-open'];
  return new Promise((resolve) => {
    const child = spawn(command!, [...args, url], { stdio: 'ignore', detached: true });
    const timer = setTimeout(() => resolve(true), SETTLE_MS);
    const end = (opened: boolean): void => {
      clearTimeout(timer);
      resolve(opened);
    };
    child.once('error', () => end(false)).once('exit', (code) => end(code === 0));
    child.unref();
  });
}
