<!-- A memory's images. One on the web is only a link, so that reading a memory asks no server. -->
<script lang="ts">
  import { toBase64 } from '@exodus/bytes/base64.js';
  import ImagePlus from '@lucide/svelte/icons/image-plus';
  import type { MemoryDetail } from '../../features/views/detail';
  import { app } from '../app.svelte';
  import { isEmbeddedImage, isWebAddress } from '../text/sources';
  import FileButton from '../widgets/FileButton.svelte';

  let { memory, changeable }: { memory: MemoryDetail; changeable: boolean } = $props();

  async function load(src: string): Promise<string> {
    if (isEmbeddedImage(src)) return src;
    const { content_type, file } = await app.engine.call('memory_get_attachment', { src });
    return `data:${content_type};base64,${file!.data}`;
  }

  async function attach(files: File[]): Promise<void> {
    for (const file of files) {
      const data = toBase64(new Uint8Array(await file.arrayBuffer()));
      await app.attempt('memory_upload_image', { memory_id: memory.id, data });
    }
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
  </figure>
{/each}
{#if changeable}
  <div>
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
