<script lang="ts" module>
  let now = $state(Date.now());
  setInterval(() => (now = Date.now()), 30_000);
</script>

<script lang="ts">
  import { age, dateTime } from '../../shared/format';

  let { at }: { at: number } = $props();
</script>

<time class="number" datetime={new Date(at).toISOString()} title={dateTime(at)}>
  {age(at, now)}
</time>
