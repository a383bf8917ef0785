import { SvelteSet } from 'svelte/reactivity';
import type { Answer, Question } from '../../features/review/questions';
import { count } from '../../shared/format';
import { app } from '../app.svelte';
import { once } from '../once';
import { Selection } from '../selection/selection.svelte';
import { toasts } from '../toasts.svelte';
import { undoDecisions, VERDICTS } from './verdicts';

/** A person's way through the open questions: the one that is shown, those selected, and verdicts. */
export class Settling {
  /** What was just settled leaves at once, so that the next key never lands on it. */
  readonly #settled = new SvelteSet<string>();
  #chosen = $state<string>();
  /** It is shown as soon as it is back from an undo. */
  #awaited = $state<string>();

  readonly questions: Question[];
  readonly index: number;
  readonly question: Question | undefined;
  readonly selected: Question[];
  readonly selection = new Selection(() => this.questions.map(({ key }) => key));

  constructor(found: () => Question[] | undefined) {
    this.questions = $derived(found()?.filter(({ key }) => !this.#settled.has(key)) ?? []);
    this.index = $derived.by(() => {
      const places = [this.#awaited, this.#chosen].map((wanted) =>
        this.questions.findIndex(({ key }) => key === wanted),
      );
      return places.find((place) => place >= 0) ?? 0;
    });
    this.question = $derived(this.questions[this.index]);
    this.selected = $derived(this.questions.filter(({ key }) => this.selection.has(key)));

    // One that arrives must not take the place of the one being read.
    $effect(() => {
      if (this.question) this.#chosen = this.question.key;
    });
    // Once the engine no longer lists a pair, it may come back: from an undo anywhere.
    $effect(() => {
      const open = found()?.map(({ key }) => key);
      if (!open) return;
      for (const key of [...this.#settled]) if (!open.includes(key)) this.#settled.delete(key);
      this.selection.remove(this.selection.keys.filter((key) => !open.includes(key)));
    });
  }

  choose(key: string): void {
    [this.#chosen, this.#awaited] = [key, undefined];
  }

  step(by: number): void {
    const next = this.questions[this.index + by];
    if (next) this.choose(next.key);
  }

  /** Without `answer`, each gets its likely one. Those that cannot take it stay. */
  readonly settle = once(async (asked: Question[], answer?: Answer) => {
    const verdicts = asked.flatMap(({ key, seen, answers, likely }) => {
      const given = answer ?? likely;
      return given && answers.includes(given) ? [{ key, seen, answer: given }] : [];
    });
    if (verdicts.length === 0) return;
    const { questions, index } = this;
    const result = await app.attempt('app_answer', { verdicts });
    if (!result) return;
    const { settled, decisions } = result;
    const onward = [...questions.slice(index), ...questions.slice(0, index).reverse()];
    const next = onward.find(({ key }) => !settled.includes(key));
    if (next) this.choose(next.key);
    for (const key of settled) this.#settled.add(key);
    this.selection.remove(settled);

    const left = asked.length - settled.length;
    const said =
      asked.length === 1
        ? VERDICTS[verdicts[0]!.answer].effect(asked[0]!)
        : `${count(settled.length, 'pair')} settled${left > 0 ? `. The verdict did not apply to ${left}` : ''}`;
    toasts.say(`${said}.`, async () => {
      if (!(await undoDecisions(decisions))) return;
      for (const key of settled) this.#settled.delete(key);
      this.#awaited = asked.find(({ key }) => settled.includes(key))!.key;
    });
  });
}
