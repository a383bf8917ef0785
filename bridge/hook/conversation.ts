/** What the hooks remember of a conversation between events. It holds numbers, never a memory's text. */
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Checkout } from '../../src/lib/shared/checkout';
import { readState } from '../files';

const VERSION = 2;
const KEEP_MS = 30 * 24 * 3_600_000;
const MAX_SHOWN = 2_000;

interface State {
  version: number;
  /** Whether the agent's context holds the briefing. */
  briefed: boolean;
  /** The keys of what the agent's context holds. */
  shown: string[];
  reminded: boolean;
  /** The transcript's size at the last reminder. Work before it has been reminded of. */
  remindedAt: number;
  /** Spares each prompt the calls to git. */
  place?: { key: string; project: string | Checkout };
}

export class Conversation {
  readonly state: State = {
    version: VERSION,
    briefed: false,
    shown: [],
    reminded: false,
    remindedAt: 0,
  };
  readonly #path: string;

  constructor(home: string, id: string) {
    const name = createHash('sha256').update(id).digest('hex').slice(0, 32);
    this.#path = join(home, 'conversations', `${name}.json`);
    const held = readState<State>(this.#path);
    if (held.version === VERSION) Object.assign(this.state, held);
  }

  /** Not flushed: after a crash the worst is a memory shown twice. */
  update(change: Partial<State>): void {
    Object.assign(this.state, change);
    const draft = `${this.#path}.${process.pid}`;
    mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
    writeFileSync(
      draft,
      JSON.stringify({ ...this.state, shown: this.state.shown.slice(-MAX_SHOWN) }),
    );
    renameSync(draft, this.#path);
  }

  forgetOldOnes(): void {
    const folder = dirname(this.#path);
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - changed > KEEP_MS) rmSync(path, { force: true });
    }
  }
}
