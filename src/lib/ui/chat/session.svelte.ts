import type { Choice, Turn } from '../../model/conversation';
import { messageOf } from '../../shared/errors';
import type { ResultOf } from '../../api';
import { app } from '../app.svelte';
import { language } from './language.svelte';
import { newTurn, respond, unanswered } from '../../runtime/chat/respond';
import { confirm, undo } from '../../runtime/chat/settle';

const KEY = 'conversation';
/** A message on its way to the store. After a reload in that moment, it is back in the box. */
const UNSAVED_KEY = 'unsaved-message';

/** This tab's conversation. It is the same one at `/chat` and beside the graph. */
class Session {
  id = $state(sessionStorage.getItem(KEY) ?? crypto.randomUUID());
  conversations = $state.raw<ResultOf<'app_chat_saved'>['conversations']>([]);
  draft = $state(sessionStorage.getItem(UNSAVED_KEY) ?? '');
  /** The turn that is being answered. */
  open = $state.raw<Turn>();
  /** A change is being made or taken back. */
  settling = $state(false);
  /** Why that failed, by turn. */
  refused = $state.raw<{ turn: string; problem: string }>();

  #saved = $state.raw<Turn[]>([]);
  #stop = new AbortController();
  #reads = 0;

  readonly turns = $derived([
    ...new Map(this.#saved.concat(this.open ?? []).map((turn) => [turn.id, turn])).values(),
  ]);

  /** A purge, here or elsewhere, may have erased turns. */
  async refresh(): Promise<void> {
    const read = ++this.#reads;
    const saved = await app.attempt('app_chat_saved', { conversation: this.id });
    if (!saved || read !== this.#reads) return;
    this.conversations = saved.conversations;
    this.#saved = saved.turns;
  }

  async switchTo(id: string = crypto.randomUUID()): Promise<void> {
    this.stop();
    this.open = undefined;
    this.#saved = [];
    sessionStorage.setItem(KEY, (this.id = id));
    await this.refresh();
  }

  async remove(): Promise<void> {
    if (await app.attempt('app_chat_save', { conversation: this.id })) await this.switchTo();
  }

  async send(project?: string): Promise<void> {
    const message = this.draft.trim();
    if (!message || this.open) return;
    this.draft = '';
    await this.#answer(newTurn(message), this.turns, project);
  }

  /** Answers a turn anew in its place, with the call that the user picked if there is one. */
  async askAgain({ id, message }: Turn, project?: string, call?: Choice['call']): Promise<void> {
    if (this.open) return;
    const place = this.turns.findIndex((turn) => turn.id === id);
    await this.#answer({ ...newTurn(message), id }, this.turns.slice(0, place), project, call);
  }

  async #answer(
    start: Turn,
    earlier: Turn[],
    project?: string,
    call?: Choice['call'],
  ): Promise<void> {
    const { id: conversation } = this;
    sessionStorage.setItem(KEY, conversation);
    this.open = start;
    const { signal } = (this.#stop = new AbortController());
    sessionStorage.setItem(UNSAVED_KEY, start.message);
    await app.attempt('app_chat_save', { conversation, turn: { ...unanswered(start) } });
    sessionStorage.removeItem(UNSAVED_KEY);
    // Another tab may have changed the endpoint. Commands work even if that cannot be learnt.
    await language.look().catch(() => undefined);
    const setting = { engine: app.engine, model: language.model, project, signal };
    const show = (shown: Turn): void => {
      if (this.open?.id === start.id) this.open = shown;
    };
    await this.#save(conversation, await respond(setting, start, earlier, show, call));
    if (this.open?.id === start.id) this.open = undefined;
  }

  stop(): void {
    this.#stop.abort();
  }

  /** What the user's click on a proposal does. */
  async settle({ id }: Turn, action: 'confirm' | 'decline' | 'undo'): Promise<void> {
    if (this.settling) return;
    const { id: conversation } = this;
    this.settling = true;
    this.refused = undefined;
    try {
      // Another tab may have settled it.
      await this.refresh();
      const turn = this.turns.find((one) => one.id === id);
      if (turn?.change?.state !== (action === 'undo' ? 'done' : 'proposed')) return;
      const settled: Turn =
        action === 'decline'
          ? { ...turn, change: { ...turn.change, state: 'declined' } }
          : await (action === 'undo' ? undo : confirm)(app.engine, turn);
      if (this.open?.id === id) this.open = undefined;
      await this.#save(conversation, settled);
    } catch (error) {
      this.refused = { turn: id, problem: messageOf(error) };
    } finally {
      this.settling = false;
    }
  }

  async #save(conversation: string, turn: Turn): Promise<void> {
    await app.attempt('app_chat_save', { conversation, turn: { ...turn } });
    await this.refresh();
  }
}

export const session = new Session();
