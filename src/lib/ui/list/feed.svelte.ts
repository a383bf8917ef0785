import { untrack } from 'svelte';
import type { ArgumentsOf } from '../../api';
import type { Listed } from '../../features/views/list';
import { Live } from '../live.svelte';
import { toasts } from '../toasts.svelte';
import { keptStill, type ListRow } from './rows';

export type ListArguments = Omit<ArgumentsOf<'app_matches'>, 'up_to'>;

/** Why others' writes must wait. */
export interface Hold {
  /** The reader is further down, so nothing may be added at the top. */
  scrolled: boolean;
  /** The reader points or selects, so no row may move. */
  still: boolean;
}

/** How much of a list is loaded. */
export interface Extent {
  limit: number;
  top?: number;
}

const PAGE = 50;
const HITS = 20;

const subjectOf = (args: ArgumentsOf<'app_list'>): string =>
  JSON.stringify({ ...args, limit: undefined, up_to: undefined });

/** The rows of a live list. While they are held, what others write waits. */
export class Feed {
  readonly live: Live<'app_list'>;
  rows = $state.raw<ListRow[]>([]);
  /** The arguments that the rows answer, as JSON. */
  subject = $state<string>();
  /** How many rows wait to be shown. */
  waiting = $state(0);
  top = $state<number>();

  #loaded = $state.raw<{ subject: string; limit: number }>();
  /** The next answer is shown as it is. */
  #loose = false;
  #lifted = false;

  constructor(
    private readonly args: () => ListArguments,
    private readonly hold: () => Hold,
    from?: Extent,
  ) {
    if (from) {
      this.subject = subjectOf(args());
      this.#loaded = { subject: this.subject, limit: from.limit };
      this.top = from.top;
      this.#loose = true;
    }
    this.live = new Live('app_list', () => {
      const asked = args();
      const isHeld = (): boolean =>
        !this.#lifted && (hold().scrolled || hold().still) && subjectOf(asked) === this.subject;
      // Taking hold changes nothing that is shown, so it costs no call.
      return {
        ...asked,
        limit: this.limit,
        up_to: untrack(() => (isHeld() ? this.top : undefined)),
      };
    });
    $effect(() => {
      const { value, answered } = this.live;
      if (value && answered) untrack(() => this.#take(value, subjectOf(answered)));
    });
    $effect(() => {
      const { scrolled, still } = hold();
      const isBehind = (!scrolled && this.waiting > 0) || this.rows.some(({ gone }) => gone);
      if (isBehind && !still) untrack(() => this.catchUp(false));
    });
    // A toast follows each of the person's own changes, and those are shown at once.
    let told = toasts.current;
    $effect(() => {
      if (toasts.current && toasts.current !== told) untrack(() => this.catchUp(false));
      told = toasts.current;
    });
  }

  get limit(): number {
    const asked = this.args();
    if (this.#loaded?.subject === subjectOf(asked)) return this.#loaded.limit;
    return asked.query ? HITS : PAGE;
  }

  loadMore(): void {
    this.#loaded = { subject: subjectOf(this.args()), limit: this.limit + PAGE };
  }

  /** Shows the list as it is now: with `arrivals`, also what waits above a reader who is further down. */
  catchUp(arrivals: boolean): void {
    this.#loose = true;
    this.#lifted = arrivals || !this.hold().scrolled;
    this.live.refresh();
  }

  #take(answer: Listed, subject: string): void {
    const isStill = this.hold().still && !this.#loose && subject === this.subject;
    const { rows, waiting } =
      isStill && this.rows.length > 0
        ? keptStill(this.rows, answer)
        : { rows: answer.cards.map((card) => ({ card })), waiting: 0 };
    this.rows = rows;
    this.waiting = waiting + answer.newer;
    if (!isStill) this.top = answer.top;
    this.subject = subject;
    this.#loose = this.#lifted = false;
  }
}
