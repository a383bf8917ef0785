<!-- What the app does by itself, with nothing to show for it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { app } from '../app.svelte';
  import { device } from '../device.svelte';
  import { Live } from '../live.svelte';
  import { preferences } from '../preferences.svelte';
  import { updates } from '../updates.svelte';

  const HEAD_START_MS = 100;
  const MEASURE_MS = 20_000;

  // Counting reads every memory, so the first view gets to ask before it.
  let counting = $state(false);
  $effect(() => {
    if (app.usable) setTimeout(() => (counting = true), HEAD_START_MS);
  });
  const overview = new Live('app_overview', () => (counting ? {} : null));
  $effect(() => {
    app.overview = overview.value;
  });

  void preferences.load();
  $effect(() => {
    Object.assign(document.documentElement.dataset, preferences.values);
  });

  const ready = $derived(app.state.phase === 'ready');
  $effect(() => {
    if (!ready) return;
    void device.persist();
    void updates.register();
    const timer = setInterval(() => device.measure(), MEASURE_MS);
    return () => clearInterval(timer);
  });

  const devices = $derived(app.state.models.map((model) => model.device).join());
  $effect(() => {
    if (!devices) return;
    void updates.keepFilesOf(untrack(() => app.state.models));
    void device.measure();
  });

  // A newer build may have migrated the store, and then the cached one cannot even open it.
  const outdated = $derived(
    app.state.rejection?.error === 'build_mismatch' ||
      (app.state.failure?.error === 'newer_store' && Boolean(navigator.serviceWorker?.controller)),
  );
  const accepted = $derived(app.state.role === 'standby' || app.state.role === 'serving');
  $effect(() => {
    // A download of the new build that failed at first may succeed on a later visit.
    if (outdated) void (updates.waiting ? updates.apply() : updates.followServer());
    else if (accepted) updates.agreed();
  });
</script>
