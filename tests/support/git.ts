import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function git(cwd: string, ...args: string[]) {
  const settings = ['user.name=t', 'user.email=t@example.com', 'protocol.file.allow=always'];
  return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd,
    env: { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null' },
    stdio: 'pipe',
  });
}

export function makeFolder(path: string) {
  mkdirSync(path, { recursive: true });
  return path;
}

export function write(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, data] of Object.entries(files)) {
    makeFolder(dirname(join(folder, path)));
    writeFileSync(join(folder, path), data);
  }
  return folder;
}

/** With one commit that no other repository has. The remote is only named, never reached. */
export function makeRepository(path: string, remote?: string) {
  git(makeFolder(path), 'init');
  git(path, 'commit', '--allow-empty', '-m', `${path} ${Math.random()}`);
  if (remote) git(path, 'remote', 'add', 'origin', remote);
  return path;
}
