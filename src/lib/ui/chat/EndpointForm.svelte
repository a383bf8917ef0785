<script lang="ts">
  import { language } from './language.svelte';
  import { DEFAULT_CONTEXT, isRemote, type Endpoint } from '../../protocol/endpoint';
  import Setting from '../settings/Setting.svelte';
  import Dot from '../widgets/Dot.svelte';
  import Problem from '../widgets/Problem.svelte';

  let { problem }: { problem: string | undefined } = $props();

  const { endpoint } = $derived(language);
  let draft = $state<Omit<Endpoint, 'judge'>>();
  let busy = $state(false);

  const address = $derived((draft ?? endpoint)?.url.trim() ?? '');
  const away = $derived(/^https?:/i.test(address) && URL.canParse(address) && isRemote(address));

  async function connect(event: Event): Promise<void> {
    event.preventDefault();
    busy = true;
    // Agents' calls send nothing to another machine until the user says so too.
    const judge = endpoint?.url === address ? endpoint.judge : !away;
    await language.connect({ ...draft!, judge });
    busy = false;
    if (!language.problem) draft = undefined;
  }
</script>

<Setting
  name="Your own server"
  about={endpoint
    ? `${endpoint.model} at ${endpoint.url}`
    : 'Ollama, llama.cpp or any other OpenAI-compatible endpoint.'}
>
  {#if endpoint}
    <Dot tone="good" />In use
    <button class="button" onclick={() => language.turnOff()}>Disconnect</button>
  {/if}
  {#if !draft}
    <button
      class="button"
      onclick={() =>
        (draft = { url: '', model: '', context: DEFAULT_CONTEXT, ...endpoint, key: '' })}
    >
      {endpoint ? 'Change' : 'Set up'}
    </button>
  {/if}
  {#snippet below()}
    {#if away}
      <p class="callout warn">
        {new URL(address).host} is another machine. Your messages, and the memories that match them, are
        sent to it{address.startsWith('https:') ? '' : ', unencrypted'}.
      </p>
    {/if}
    {#if draft}
      <form onsubmit={connect}>
        <label class="labelled">
          <span>Address</span><input
            class="field"
            required
            placeholder="http://localhost:11434/v1"
            bind:value={draft.url}
          />
        </label>
        <label class="labelled">
          <span>Model</span><input
            class="field"
            placeholder="The server’s first"
            bind:value={draft.model}
          />
        </label>
        <label class="labelled">
          <span>Context, in tokens</span><input
            class="field"
            type="number"
            min="512"
            required
            bind:value={draft.context}
          />
        </label>
        <label class="labelled">
          <span>Key, if it needs one</span><input
            class="field"
            type="password"
            autocomplete="off"
            bind:value={draft.key}
          />
        </label>
        <div class="row">
          <button class="button primary" disabled={busy}>Connect</button>
          <button type="button" class="button" onclick={() => (draft = undefined)}>Cancel</button>
        </div>
      </form>
    {/if}
    <Problem message={problem} />
  {/snippet}
</Setting>

<style>
  form {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(240px, 100%), 1fr));
    gap: 10px;
  }

  form > div {
    grid-column: 1 / -1;
  }
</style>
