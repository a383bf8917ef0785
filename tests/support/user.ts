import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Env, Home } from '../../bench/home';
import { runWith } from '../../bench/hooks/run';

/** A scratch user. Nothing of this machine's own is in reach: not its home, variables or clients. */
export class User {
  readonly dir: string;
  readonly bin: string;
  readonly project: string;
  readonly env: Env;

  constructor(readonly home: Home) {
    // Every command that set-up writes must cope with such a name.
    this.dir = join(home.root, `a user's $home`);
    this.bin = join(home.root, 'bin');
    this.project = join(home.root, 'shop');
    for (const folder of [this.dir, this.bin, this.project]) mkdirSync(folder);
    this.install('node', process.execPath);
    const { MEMORA_HOME, MEMORA_PORT, MEMORA_MODELS, MEMORA_BROWSER } = home.env;
    const memora = { MEMORA_HOME, MEMORA_PORT, MEMORA_MODELS, MEMORA_BROWSER };
    this.env = { HOME: this.dir, USERPROFILE: this.dir, PATH: this.bin, ...memora };
  }

  install(name: string, program: string) {
    symlinkSync(program, join(this.bin, name));
  }

  run(command: string[], env: Env = {}, input = '') {
    return runWith(command, { env: { ...this.env, ...env }, cwd: this.project, input });
  }

  setup(args: string[], env: Env = {}) {
    return this.run([process.execPath, this.home.entry, 'setup', '--no-models', ...args], env);
  }

  /** Set-up takes itself to be on Windows, and so writes the commands for there. */
  setupForWindows(args: string[]) {
    const code = `Object.defineProperty(process, 'platform', { value: 'win32' })`;
    const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(code)}`;
    return this.setup(args, { NODE_OPTIONS });
  }

  write(path: string, content: string | object) {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    const raw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(this.dir, path), raw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }

  read(path: string) {
    return existsSync(join(this.dir, path))
      ? readFileSync(join(this.dir, path), 'utf8')
      : undefined;
  }

  json(path: string) {
    return JSON.parse(this.read(path)!);
  }
}
