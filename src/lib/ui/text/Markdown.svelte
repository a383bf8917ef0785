<script lang="ts">
  import { messageOf } from '../../shared/errors';
  import { theme } from '../theme.svelte';
  import type { Mentions } from './inline';
  import { renderMarkdown } from './markdown';
  import './prose.css';
  import { strike, type Struck } from './strike';

  interface Props {
    text: string;
    mentions?: Mentions;
    outdated?: Struck;
    bringBack?: (gone: Struck[number]) => unknown;
  }
  let { text, mentions = {}, outdated = [], bringBack }: Props = $props();

  // Each refresh of a memory brings new objects, which must not draw it again.
  const source = $derived(text);
  const mentionsJson = $derived(JSON.stringify(mentions));
  const outdatedJson = $derived(JSON.stringify(outdated));

  const restorer = $derived(bringBack);

  async function decorate(code: Element, dark: boolean): Promise<void> {
    const language = code.className.replace('language-', '');
    if (language !== 'mermaid') return (await import('./highlight')).highlight(code, language);
    const block = code.parentElement!;
    try {
      block.replaceWith(await (await import('./diagram')).drawDiagram(code.textContent, dark));
    } catch (error) {
      const textContent = `This diagram cannot be drawn: ${messageOf(error).split('\n')[0]}`;
      block.after(
        Object.assign(document.createElement('p'), { className: 'muted small', textContent }),
      );
    }
  }

  function render(target: HTMLElement): void {
    target.replaceChildren(renderMarkdown(source, JSON.parse(mentionsJson)));
    strike(target, source, JSON.parse(outdatedJson), restorer);
    for (const code of target.querySelectorAll('pre > code[class]:not(:has(del))'))
      void decorate(code, theme.dark);
  }
</script>

<div class="prose" {@attach render}></div>
