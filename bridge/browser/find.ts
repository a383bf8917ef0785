import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const NAMES = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'microsoft-edge-stable',
  'microsoft-edge',
  'brave-browser',
  'brave',
  'chromium-browser',
  'chrome',
];

/** Where a Chromium-family browser may be, best first. */
export function browserLocations(
  platform: NodeJS.Platform,
  env: NodeJS.ProcessEnv,
  home = homedir(),
): string[] {
  if (platform === 'win32') {
    const roots = [
      env.PROGRAMFILES ?? 'C:\\Program Files',
      env['PROGRAMFILES(X86)'] ?? 'C:\\Program Files (x86)',
      env.LOCALAPPDATA ?? `${home}\\AppData\\Local`,
    ];
    return [
      'Google\\Chrome\\Application\\chrome.exe',
      'Microsoft\\Edge\\Application\\msedge.exe',
      'BraveSoftware\\Brave-Browser\\Application\\brave.exe',
      'Chromium\\Application\\chrome.exe',
    ].flatMap((path) => roots.map((root) => `${root}\\${path}`));
  }
  const onPath = NAMES.flatMap((name) => inPath(name, env));
  if (platform === 'darwin') {
    const apps = ['Google Chrome', 'Microsoft Edge', 'Brave Browser', 'Chromium'].flatMap((name) =>
      ['/Applications', join(home, 'Applications')].map((folder) =>
        join(folder, `${name}.app/Contents/MacOS`, name),
      ),
    );
    return [...apps, ...onPath];
  }
  const usual = [
    '/opt/google/chrome/chrome',
    '/opt/microsoft/msedge/msedge',
    '/opt/brave.com/brave/brave',
  ];
  return [...onPath, ...usual, ...NAMES.map((name) => `/usr/bin/${name}`), '/snap/bin/chromium'];
}

/** The browser to run headless. `named` is a path or a command, and if given the only choice. */
export function findBrowser(
  named: string | undefined,
  env: NodeJS.ProcessEnv = process.env,
): string | undefined {
  return (named ? [named, ...inPath(named, env)] : browserLocations(process.platform, env)).find(
    isProgram,
  );
}

export function whyNoBrowser(named: string | undefined): string {
  return named
    ? `MEMORA_BROWSER names "${named}", which is not a program.`
    : 'No Chrome, Edge, Brave or Chromium was found; install one, or set MEMORA_BROWSER to its path.';
}

function inPath(name: string, env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, name));
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
