import { CLIENT_FOLDERS } from '../../shared/rule-files';

/** A folder as the command line and the app can both read it. Paths start at its top, and have `/`. */
export interface Tree {
  /** Whether it is a git repository. */
  isRepository: boolean;
  /** Git's patterns that stand in no `.gitignore`, those of the user first. */
  excludes?(): Promise<string>;
  list(folder: string): Promise<{ name: string; isFolder: boolean }[]>;
  read(path: string): Promise<Uint8Array>;
  /**
   * The regular file that a path leads to, through any links, or undefined if there is none. It
   * starts with `../` if it lies outside.
   */
  resolve(path: string): Promise<string | undefined>;
}

/** Whether a folder holds what tools have put there. */
export function isPassedOver(name: string): boolean {
  return name.startsWith('.')
    ? !CLIENT_FOLDERS.includes(name)
    : ['node_modules', 'vendor', 'venv'].includes(name);
}

export function inside(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function isOutside(path: string): boolean {
  return /^(?:\.\.\/|[/~]|[A-Za-z]:[/\\])/.test(path);
}

/** `name` as the file `from` means it. */
export function besides(from: string, name: string): string {
  if (/^(?:[/~]|[A-Za-z]:[/\\])/.test(name)) return name;
  const parts: string[] = [];
  for (const part of inside(folderOf(from), name).split('/')) {
    if (part === '..' && (parts.at(-1) ?? '..') !== '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return parts.join('/');
}
