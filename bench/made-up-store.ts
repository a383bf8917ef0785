import { LIMITS } from '../src/lib/shared/limits';
import type { EdgeType } from '../src/lib/model/edges';
import type { Agent } from './home';
import { seeded } from './random';

const PROJECTS = 'shop shop shop platform platform mobile global';
const AREAS = 'billing search ingest mailer gateway export admin onboarding auth reports checkout';
const PARTS = 'worker API cache queue schema client job index';
const VERBS = 'retries logs rejects batches caches validates';
const THINGS = 'uploads invoices tokens events orders webhooks';
const EDGES = 'related_to related_to related_to related_to references implements extends';
const CALLS_AT_ONCE = 25;

/** Notes, TODOs and issues from word lists, the same on every run. A third have no tag. */
export class MadeUpStore {
  links = 0;

  readonly #random = seeded(1);
  /** The numbers of the memories, by project and area. */
  readonly #topics = new Map<string, number[]>();
  #size = 0;
  #written = 0;
  #asked = 0;

  /** No two are the same, so that none is answered from a cache. */
  question(): string {
    return `which ${this.#pick(AREAS)} ${this.#pick(PARTS)} handles ${this.#pick(THINGS)} ${++this.#asked}`;
  }

  note(area = this.#pick(AREAS)): string {
    return `The ${area} ${this.#pick(PARTS)} ${this.#pick(VERBS)} ${this.#pick(THINGS)} since ticket OPS-${++this.#written}.`;
  }

  async grow(agent: Agent, size: number, links: number): Promise<void> {
    while (this.#size < size) {
      const length = Math.min(LIMITS.entriesPerBatch, size - this.#size);
      const topics = Array.from(
        { length },
        () => [this.#pick(PROJECTS), this.#pick(AREAS)] as const,
      );
      const entries = topics.map(([project, area]) => ({
        content: this.note(area),
        project,
        tags: this.#random() < 1 / 3 ? [] : [area],
        metadata: this.#random() < 0.06 ? { type: this.#pick('todo todo issue') } : {},
      }));
      this.#size += length;
      const { memories } = await agent.call('memory_create_batch', { entries });
      for (const [index, { id }] of memories.entries()) {
        const key = topics[index]!.join();
        if (!this.#topics.get(key)?.push(id)) this.#topics.set(key, [id]);
      }
    }
    for (let left = links; left > 0; left -= CALLS_AT_ONCE)
      await Promise.all(
        Array.from({ length: Math.min(left, CALLS_AT_ONCE) }, () => this.#link(agent)),
      );
  }

  /** Most links stay within a topic, as the judge's do. */
  async #link(agent: Agent): Promise<void> {
    const topics = [...this.#topics.values()];
    const topic = this.#one(topics);
    const [from_id, to_id] = [
      this.#one(topic),
      this.#one(this.#random() < 0.1 ? this.#one(topics) : topic),
    ];
    if (from_id === to_id) return;
    const edge_type = (this.#random() < 0.02 ? 'contradicts' : this.#pick(EDGES)) as EdgeType;
    await agent.call('memory_link', { from_id, to_id, edge_type });
    this.links += 1;
  }

  #one<T>(items: T[]): T {
    return items[Math.floor(this.#random() * items.length)]!;
  }

  #pick(words: string): string {
    return this.#one(words.split(' '));
  }
}
