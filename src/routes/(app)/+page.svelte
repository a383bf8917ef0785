<script lang="ts">
  import { EngineClient } from '$lib/engine/client';

  let phase = $state('starting');
  new EngineClient('tab', (state) => (phase = `${state.phase} ${state.role}`));
</script>

<p>{phase}</p>
