<!-- A memory's images. One on the web is only a link, so that reading a memory asks no server. -->
<script lang="ts">
  import { toBase64 } from '@exodus/bytes/base64.js';
  import ImagePlus from '@lucide/svelte/icons/image-plus';
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import type { MemoryDetail } from '../../features/views/detail';
  import { refTo } from '../../shared/calls';
  import { app } from '../app.svelte';
  import { isEmbeddedImage, isWebAddress } from '../text/sources';
  import { toasts } from '../toasts.svelte';
  import FileButton from '../widgets/FileButton.svelte';

  interface Props {
    memory: MemoryDetail;
    changeable: boolean;
    /** Another button for the row below them. */
    beside: Snippet;
  }
  let { memory, changeable, beside }: Props = $props();

  async function load(src: string): Promise<string> {
    if (isEmbeddedImage(src)) return src;
    const { content_type, file } = await app.engine.call('memory_get_attachment', { src });
    return `data:${content_type};base64,${file!.data}`;
  }

  async function attach(files: File[]): Promise<void> {
    const memory_id = refTo(memory);
    for (const file of files) {
      const data = toBase64(new Uint8Array(await file.arrayBuffer()));
      await app.attempt('memory_upload_image', { memory_id, data });
    }
  }

  async function remove(index: number, src: string): Promise<void> {
    const memory_id = refTo(memory);
    const result = await app.attempt('app_remove_image', { memory_id, index, src });
    if (!result) return;
    toasts.say('The image is removed.', () =>
      app.attempt('memory_update', { memory_id, metadata: { images: result.before } }),
    );
  }
</script>

{#each memory.images as image, index (index)}
  {const src = $derived(image.src)}
  {const name = $derived(image.caption ?? `Image ${index + 1}`)}
  <figure>
    {#if isWebAddress(src)}
      <a class="link" href={src} target="_blank" rel="noopener noreferrer">{name} (on the web)</a>
    {:else}
      {#await load(src) then source}
        <img src={source} alt={name} />
        {#if image.caption}<figcaption class="muted small">{image.caption}</figcaption>{/if}
      {:catch}
        <p class="muted small">{name} is not in this store.</p>
      {/await}
    {/if}
    {#if changeable}
      <button
        class="button ghost icon"
        aria-label="Remove {name}"
        title="Remove"
        onclick={() => remove(index, src)}
      >
        <X size={14} />
      </button>
    {/if}
  </figure>
{/each}
{#if changeable}
  <div class="row wrap">
    {@render beside()}
    <FileButton
      class="ghost slim"
      accept="image/png,image/jpeg,image/gif,image/webp"
      onfiles={attach}
    >
      <ImagePlus size={13} />Attach an image
    </FileButton>
  </div>
{/if}

<style>
  figure {
    display: grid;
    grid-template-columns: minmax(0, auto) auto;
    justify-content: start;
    align-items: start;
    gap: 4px;
  }

  figure button {
    grid-area: 1 / 2;
  }

  img {
    max-width: 100%;
    max-height: 480px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
  }

  div {
    margin-left: -8px;
  }
</style>
