import { get, set } from 'idb-keyval';
import { MemoraError, messageOf } from '../../shared/errors';
import type { LanguageModel } from '../../model/ports';
import { BrowserModel } from '../../runtime/llm/browser-model';
import { choicesFor, type Choice } from '../../runtime/llm/choices';
import { lookAtDevice } from '../../runtime/llm/device';
import { checkEndpoint, type Endpoint } from '../../protocol/endpoint';
import type { EndpointAccess } from '../../runtime/llm/endpoint-access';
import { bearer, endpointAccess, hub } from '../../runtime/llm/hub-access';
import { Loan } from '../../runtime/llm/lending';
import { endpointModel, modelsAt } from '../../runtime/llm/openai';
import { isStored, removeStored } from '../../runtime/llm/stored-weights';
import { spawn } from '../../runtime/llm/workers';
import { app } from '../app.svelte';

/** The model that the user agreed to. It belongs to this browser, as its GPU and its cache do. */
interface Consent {
  v: 1;
  id: string;
  judge: boolean;
}

const KEY = 'chat-model';

/** This tab's language model: which there are, and the one that is in use. */
class Language {
  choices = $state.raw<Choice[]>([]);
  /** The ids of those that this browser holds. */
  stored = $state.raw<string[]>([]);
  consent = $state.raw<Consent>();
  endpoint = $state.raw<Endpoint>();
  model = $state.raw<LanguageModel>();
  loading = $state.raw<{ choice: Choice; share: number }>();
  problem = $state<string>();

  #looked: Promise<void> | undefined;
  #running: BrowserModel | undefined;
  #resumed = false;

  get #access(): EndpointAccess {
    return endpointAccess(app.state.standalone);
  }

  /** Learns what there is. It loads and downloads nothing. */
  async look(): Promise<void> {
    await (this.#looked ??= this.#lookAtBrowser());
    // While the hub is down, what was known stays.
    if (!app.state.standalone && app.state.link === 'down') return;
    const endpoint = await this.#access.read().catch(() => this.endpoint);
    if (JSON.stringify(endpoint) !== JSON.stringify(this.endpoint)) this.#useEndpoint(endpoint);
  }

  /** Loads the model that was agreed to, unless that would take a new download. */
  async resume(): Promise<void> {
    await this.look();
    const choice = this.choices.find(({ id }) => id === this.consent?.id);
    if (this.#resumed || this.model || this.loading || !choice) return;
    this.#resumed = true;
    if (this.stored.includes(choice.id)) await this.load(choice);
  }

  /** Calling this is the consent to the download. */
  async load(choice: Choice): Promise<void> {
    this.#unload();
    this.loading = { choice, share: 0 };
    const needsHub = choice.backend === 'wasm' && !app.state.standalone;
    const running: BrowserModel = new BrowserModel(choice, {
      spawn: () => spawn(choice),
      bearer: async () => (needsHub && !(await isStored(choice)) ? bearer() : undefined),
      onProgress: (share) => {
        if (this.#running === running && this.loading) this.loading = { choice, share };
      },
    });
    this.#running = running;
    try {
      await running.load();
      if (this.endpoint) await this.#access.write(undefined);
      if (this.#running !== running) return;
      this.endpoint = this.loading = undefined;
      await this.#agree({
        v: 1,
        id: choice.id,
        judge: this.consent?.id === choice.id ? this.consent.judge : choice.judges,
      });
    } catch (error) {
      if (this.#running !== running) return;
      this.cancel();
      this.problem = messageOf(error);
    } finally {
      await this.#scan();
    }
  }

  cancel(): void {
    this.#useEndpoint(this.endpoint);
  }

  /** No model, until one is chosen again. What was downloaded stays. */
  turnOff(): Promise<void> {
    return this.#attempt(async () => {
      if (this.endpoint) await this.#access.write(undefined);
      this.#useEndpoint(undefined);
      await this.#agree(undefined);
    });
  }

  remove(choice: Choice): Promise<void> {
    return this.#attempt(async () => {
      if (this.consent?.id === choice.id && !this.endpoint) await this.turnOff();
      await removeStored(choice);
      await this.#scan();
      if (choice.backend === 'wasm' && !app.state.standalone)
        await hub(`weights/${choice.id}`, { method: 'DELETE' });
    });
  }

  /** Keeps an endpoint once it has answered. Without a model's name, its first model is taken. */
  connect(given: Endpoint): Promise<void> {
    return this.#attempt(async () => {
      const access = this.#access;
      const endpoint = checkEndpoint(given);
      // The hub forwards only to the endpoint that it keeps, so it is kept first, for no other use.
      await access.write({ ...endpoint, judge: false });
      try {
        const [first] = await modelsAt(endpoint, access.send);
        endpoint.model ||= first ?? '';
        if (!endpoint.model)
          throw new MemoraError('no_model', `${endpoint.url} serves no model yet.`);
      } catch (error) {
        await access.write(this.endpoint);
        throw error;
      }
      await access.write(endpoint);
      this.#useEndpoint({ ...endpoint, key: undefined });
      await this.#agree(undefined);
    });
  }

  setJudge(judge: boolean): Promise<void> {
    return this.#attempt(async () => {
      if (!this.endpoint) return this.#agree(this.consent && { ...this.consent, judge });
      await this.#access.write({ ...this.endpoint, judge });
      this.endpoint = { ...this.endpoint, judge };
    });
  }

  async #agree(consent: Consent | undefined): Promise<void> {
    this.consent = consent;
    if (this.#running && consent) {
      if (this.model instanceof Loan) this.model.end();
      this.model = new Loan(this.#running, consent.judge);
    }
    await set(KEY, consent);
  }

  #useEndpoint(endpoint: Endpoint | undefined): void {
    this.#unload();
    this.endpoint = endpoint;
    this.model = endpoint && endpointModel(endpoint, this.#access.send);
  }

  #unload(): void {
    if (this.model instanceof Loan) this.model.end();
    this.#running?.close();
    this.#running = this.model = this.loading = this.problem = undefined;
  }

  async #attempt(change: () => Promise<void>): Promise<void> {
    this.problem = undefined;
    await change().catch((error: unknown) => (this.problem = messageOf(error)));
  }

  async #lookAtBrowser(): Promise<void> {
    this.choices = choicesFor(await lookAtDevice());
    this.consent = await get<Consent>(KEY);
    await this.#scan();
  }

  async #scan(): Promise<void> {
    const held = await Promise.all(this.choices.map(isStored));
    this.stored = this.choices.filter((_, index) => held[index]).map(({ id }) => id);
  }
}

export const language = new Language();
