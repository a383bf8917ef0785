<!-- What the headless browser opens: the engine, and nothing to look at. -->
<script lang="ts">
  import { EngineClient } from '$lib/runtime/engine/client';

  new EngineClient('headless', () => undefined);
</script>
