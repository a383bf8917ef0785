/**
 * What the hooks remember of a conversation between events: keys and marks, never a memory's text.
 * Hooks run side by side, so each appends its changes, and the state is their sum.
 */
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../src/lib/shared/digest';
import { parseObject } from '../../src/lib/protocol/handshake';

const KEEP_MS = 30 * 24 * 3_600_000;
const MAX_SHOWN = 2_000;

interface Marks {
  /** Whether the agent's context holds the briefing. */
  briefed: boolean;
  reminded: boolean;
  /** The transcript's size at the last reminder. Work before it has been reminded of. */
  remindedAt: number;
}

interface Change extends Partial<Marks> {
  /** The agent's context has been emptied. */
  cleared?: boolean;
  shown?: string[];
  /** What was sent back, and whether its second try is still to come. */
  refused?: Record<string, boolean>;
  /** The process that made the change. */
  by?: string;
}

interface State extends Marks {
  /** The keys of what the agent's context holds. */
  shown: string[];
  refused: Record<string, boolean>;
}

/** A file of the hooks' own, which goes after 30 days without a change. */
export const scratchFile = (home: string, key: unknown): string =>
  join(home, 'conversations', `${digest(JSON.stringify(key))}.jsonl`);

/** A subagent has a context of its own, and so is a conversation of its own. */
export class Conversation {
  readonly state: State;
  readonly #path: string;
  readonly #id = String(Math.random());

  constructor(home: string, session: string, agent: string) {
    this.#path = scratchFile(home, [session, agent]);
    this.state = sumOf(this.#changes());
  }

  /** False if it could not be kept, as on a full disk. Not flushed: after a crash the worst is a memory shown twice. */
  update(change: Change): boolean {
    apply(this.state, change);
    try {
      mkdirSync(join(this.#path, '..'), { recursive: true, mode: 0o700 });
      // The line break comes first, so that a line cut short spoils no other.
      appendFileSync(this.#path, `\n${JSON.stringify({ ...change, by: this.#id })}`);
      return true;
    } catch {
      return false;
    }
  }

  /** Whether a hook beside this one has got in first with all of these keys. */
  wasBeaten(keys: string[]): boolean {
    const changes = this.#changes();
    const own = changes.findLastIndex(({ by }) => by === this.#id);
    const { shown } = sumOf(changes.slice(0, Math.max(0, own)));
    return keys.length > 0 && keys.every((key) => shown.includes(key));
  }

  forgetOldOnes(): void {
    const folder = join(this.#path, '..');
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - changed > KEEP_MS) rmSync(path, { force: true });
    }
  }

  #changes(): Change[] {
    try {
      const lines = readFileSync(this.#path, 'utf8').split('\n');
      return lines.filter(Boolean).map((line) => parseObject(line) ?? {});
    } catch {
      return [];
    }
  }
}

function sumOf(changes: Change[]): State {
  const state = { briefed: false, reminded: false, remindedAt: 0, shown: [], refused: {} };
  for (const change of changes) apply(state, change);
  return state;
}

function apply(state: State, change: Change): void {
  const { cleared, shown, refused } = change;
  if (cleared) Object.assign(state, { shown: [], refused: {}, reminded: false });
  if (shown) state.shown = [...new Set([...state.shown, ...shown])].slice(-MAX_SHOWN);
  Object.assign(state.refused, refused);
  state.briefed = change.briefed ?? state.briefed;
  state.reminded = change.reminded ?? state.reminded;
  state.remindedAt = change.remindedAt ?? state.remindedAt;
}
