/** What git ignores, told without git, which the app does not have. */
import ignore, { type Ignore } from 'ignore';
import { folderOf, inside, type Tree } from './tree';

export class Ignored {
  readonly #patterns = new Map<string, Promise<Ignore | undefined>>();
  readonly #folders = new Map<string, boolean>([['', false]]);

  constructor(private readonly tree: Tree) {}

  async file(path: string): Promise<boolean> {
    return (await this.folder(folderOf(path))) || this.#matches(path, '');
  }

  async folder(path: string): Promise<boolean> {
    if (!this.#folders.has(path))
      this.#folders.set(
        path,
        (await this.folder(folderOf(path))) || (await this.#matches(path, '/')),
      );
    return this.#folders.get(path)!;
  }

  /** The nearest `.gitignore` that says anything of a path decides. */
  async #matches(path: string, end: string): Promise<boolean> {
    for (let folder = path; folder && this.tree.isRepository;) {
      folder = folderOf(folder);
      if (!this.#patterns.has(folder)) this.#patterns.set(folder, this.#read(folder));
      const rest = path.slice(folder ? folder.length + 1 : 0) + end;
      const verdict = (await this.#patterns.get(folder))?.test(rest);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }

  async #read(folder: string): Promise<Ignore | undefined> {
    const path = inside(folder, '.gitignore');
    const own = (await this.tree.resolve(path)) === path ? await this.tree.read(path) : undefined;
    const text = `${folder ? '' : ((await this.tree.excludes?.()) ?? '')}\n${new TextDecoder().decode(own)}`;
    if (!text.trim()) return undefined;
    return ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
  }
}
