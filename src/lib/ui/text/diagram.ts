/** Mermaid diagrams as images. An image can neither run a script nor load anything. */
import mermaidUrl from '@mermaid-js/tiny/dist/mermaid.tiny.js?url';

interface Mermaid {
  initialize(config: Record<string, unknown>): void;
  render(id: string, source: string, stage: Element): Promise<{ svg: string }>;
}

const FONT = 'Helvetica, Arial, sans-serif';
const FIXED = { securityLevel: 'strict', htmlLabels: false, fontFamily: FONT, themeCSS: '' };

let loading: Promise<Mermaid> | undefined;
let drawn = 0;

function load(): Promise<Mermaid> {
  return (loading ??= new Promise<Mermaid>((resolve, reject) => {
    const script = Object.assign(document.createElement('script'), {
      src: mermaidUrl,
      onload: () => resolve((window as unknown as { mermaid: Mermaid }).mermaid),
      onerror: () => {
        loading = undefined;
        reject(new Error('Mermaid could not be loaded'));
      },
    });
    document.head.append(script);
  }));
}

export async function drawDiagram(source: string, dark: boolean): Promise<HTMLImageElement> {
  const mermaid = await load();
  mermaid.initialize({
    ...FIXED,
    // What a diagram's own directives may not change.
    secure: [...Object.keys(FIXED), 'secure', 'startOnLoad', 'maxTextSize', 'maxEdges'],
    startOnLoad: false,
    suppressErrorRendering: true,
    theme: dark ? 'dark' : 'neutral',
  });
  // The page's policy blocks Mermaid's style sheet while it measures, so the stage has its font.
  const stage = document.body.appendChild(document.createElement('div'));
  stage.style.cssText = `position: fixed; top: 0; width: 800px; visibility: hidden; font: 16px ${FONT}; text-anchor: middle`;
  try {
    const { svg } = await mermaid.render(`diagram-${drawn++}`, source, stage);
    const [width, height] = /viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)?.slice(1).map(Number) ?? [];
    return Object.assign(new Image(width, height), {
      src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
      alt: `Diagram: ${source}`,
      className: 'diagram',
    });
  } finally {
    stage.remove();
  }
}
