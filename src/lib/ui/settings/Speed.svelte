<script lang="ts">
  import { keepRace, lastRace, type Race } from '../../runtime/models/races';
  import { app } from '../app.svelte';
  import Section from './Section.svelte';
  import Setting from './Setting.svelte';

  const DEVICES = { wasm: 'WASM', webgpu: 'WebGPU' };
  const ROLES: Record<string, string | undefined> = { embedder: 'Search', judge: 'Judge' };

  const models = $derived(
    app.state.models.filter(({ role, state }) => ROLES[role] && state === 'ready'),
  );
  const races = $state<Record<string, Race | undefined>>({});
  const running = $state<Record<string, boolean>>({});

  // The engine reports its models again when a race ends.
  $effect(() => {
    for (const { id } of models) void lastRace(id).then((race) => (races[id] = race));
  });

  async function start(id: string): Promise<void> {
    await keepRace(id, undefined);
    races[id] = undefined;
    running[id] = true;
    await app.engine.model('race', id);
  }

  function describe({ times, winner, problem }: Race): string {
    const timed = (['wasm', 'webgpu'] as const).flatMap((device) =>
      times[device] === undefined ? [] : `${DEVICES[device]} ${times[device].toFixed(1)} ms`,
    );
    const verdict = problem
      ? `Not compared: ${problem.replace(/\.$/, '')}.`
      : 'Their results agree.';
    return `${timed.length > 0 ? `${timed.join(', ')}. ` : ''}${verdict} ${DEVICES[winner]} is used.`;
  }
</script>

{#if models.length > 0}
  <Section title="Speed">
    {#each models as { id, role } (id)}
      {const race = $derived(races[id])}
      {const busy = $derived(running[id] && !race)}
      <Setting
        name="{ROLES[role]} model"
        about={race ? describe(race) : 'Times WASM against WebGPU here, and keeps the faster.'}
      >
        <button class="button" disabled={busy} onclick={() => start(id)}>
          {busy ? 'Timing…' : 'Time it'}
        </button>
      </Setting>
    {/each}
  </Section>
{/if}
