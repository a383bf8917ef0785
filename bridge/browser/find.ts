import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import type { Config } from '../config';
import { defaultFolders } from '../default-folders';
import { isSnap } from './snap';

const SHELLS = ['chromium-headless-shell', 'chrome-headless-shell'];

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

const APPS = [
  'Google Chrome for Testing',
  'Google Chrome',
  'Microsoft Edge',
  'Brave Browser',
  'Chromium',
];

/** A headless shell takes less memory than a whole browser, and is nobody's own. */
export const isShell = (path: string): boolean => /headless[-_]shell/.test(basename(path));

/** macOS takes a running program for the app that it belongs to. */
export const isUsersApp = (path: string): boolean =>
  path.includes('.app/Contents/') && !path.includes('for Testing');

/** Where set-up puts the shell that it fetches. */
export const fetchedShell = (models: string): string =>
  join(models, 'browser', `chrome-headless-shell${process.platform === 'win32' ? '.exe' : ''}`);

function shellLocations(env: NodeJS.ProcessEnv): string[] {
  if (process.platform === 'win32') return inPath('chrome-headless-shell.exe', env);
  return [
    ...SHELLS.flatMap((name) => inPath(name, env)),
    '/usr/bin/chromium-headless-shell',
    '/usr/lib64/chromium-browser/headless_shell',
  ];
}

/** Where a whole Chromium-family browser may be, best first. */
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
    const apps = APPS.flatMap((name) =>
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

/** The browsers to run headless, best first. One that the user named, as a path or a command, is the only choice. */
export function findBrowsers(
  { browser: named, models }: Pick<Config, 'browser' | 'models'>,
  env: NodeJS.ProcessEnv = process.env,
): string[] {
  if (named) return [named, ...inPath(named, env)].filter(isProgram).slice(0, 1);
  const found = [
    ...shellLocations(env),
    fetchedShell(models),
    ...browserLocations(process.platform, env),
  ].filter(isProgram);
  // Every Snap is a link to one launcher.
  const files = found.map((path) => (isSnap(path) ? basename(path) : realpathSync(path)));
  return found.filter((_, place) => files.indexOf(files[place]!) === place);
}

/** A browser for tests and benchmarks to drive as a user's: a whole one, if there is any. */
export function findBrowser(named: string | undefined): string | undefined {
  const found = findBrowsers({ browser: named, models: defaultFolders().models });
  return found.find((path) => !isShell(path)) ?? found[0];
}

export function whyNoBrowser(named: string | undefined): string {
  return named
    ? `MEMORA_BROWSER names "${named}", which is not a program.`
    : 'No Chrome, Edge, Brave or Chromium was found. Run `memora setup --browser` to fetch one, or set MEMORA_BROWSER to its path.';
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
