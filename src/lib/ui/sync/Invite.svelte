<script lang="ts">
  import { messageOf } from '../../shared/errors';
  import { app } from '../app.svelte';
  import Command from '../widgets/Command.svelte';
  import Dialog from '../widgets/Dialog.svelte';
  import Problem from '../widgets/Problem.svelte';

  let { onclose }: { onclose: () => void } = $props();

  /** A QR code holds about 2,900 bytes, which a session token can exceed. */
  const QR_CHARS = 2_000;

  interface Shown {
    secret: string;
    text: string;
    linked: boolean;
    squares?: boolean[][];
  }
  let shown = $state.raw<Shown>();
  let problem = $state<string>();
  load().then(
    (loaded) => (shown = loaded),
    (error: unknown) => (problem = messageOf(error)),
  );

  async function load(): Promise<Shown> {
    const { code, secret, link } = (await app.engine.call('app_sync', { invite: true }))
      .invitation!;
    // A bucket serves no app, but the host that this one came from does.
    const text = link ?? (app.state.standalone ? `${location.origin}/join#${code}` : code);
    const { encode } = await import('uqr');
    const squares = text.length < QR_CHARS ? encode(text, { border: 3 }).data : undefined;
    return { secret, text, linked: text !== code, squares };
  }

  const pathOf = (squares: boolean[][]): string =>
    squares.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('');
</script>

<Dialog title="Add a device" {onclose}>
  {#if shown}
    <p class="muted">
      {shown.linked
        ? 'Scan this or open the link on a phone'
        : 'Paste the code under Settings, Sync, Join'}, or give it to <code>memora sync join</code> on
      a computer. Whoever has it can read and change all your memories.
    </p>
    {#if shown.squares}
      <svg
        role="img"
        aria-label="QR code"
        viewBox="0 0 {shown.squares.length} {shown.squares.length}"
      >
        <path d={pathOf(shown.squares)} />
      </svg>
    {/if}
    <div class="labelled small">
      <span>{shown.linked ? 'Link' : 'Join code'}</span><Command text={shown.text} />
    </div>
    <div class="labelled">
      <span>
        Recovery secret. Keep it safe: if you lose every device, only this opens the cloud’s copy.
      </span>
      <Command text={shown.secret} />
    </div>
  {/if}
  <Problem message={problem} />
  <div class="row">
    <span class="grow"></span>
    <button class="button" onclick={onclose}>Done</button>
  </div>
</Dialog>

<style>
  /* Scanners want black on white in any theme. */
  svg {
    align-self: center;
    width: 260px;
    border-radius: var(--radius);
    background: #fff;
    fill: #000;
    shape-rendering: crispEdges;
  }
</style>
