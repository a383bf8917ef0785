/** The exported graph: an SVG beside a list. It has no script, and its policy would let none run. */
import { preview } from '../../shared/preview';

export interface GraphNode {
  id: number;
  label: string;
  text: string;
  tags: string[];
  superseded: boolean;
  x?: number;
  y?: number;
}

export interface GraphEdge {
  from: number;
  to: number;
  type: string;
}

interface Graph {
  project: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  notes: string[];
}

/** How the file starts, and so how an earlier export is told from someone's own page. */
export const GRAPH_PAGE_MARK = '<!doctype html>\n<!-- Written by memory_export_graph -->\n';

const MARGIN = 100;
const LABEL_CHARS = 22;

const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
  body { margin: 0; height: 100vh; display: grid; grid-template-columns: 1fr min(28rem, 45vw) }
  main, aside { overflow: auto }
  main { display: grid }
  aside { padding: 0 1rem; border-left: 1px solid #8886 }
  svg { margin: auto }
  line { stroke: #888; stroke-width: 1.5; marker-end: url(#arrow) }
  line.similar { stroke-dasharray: 2 4; opacity: 0.5 }
  line.similar, line.related_to, line.contradicts { marker-end: none }
  line.supersedes { stroke: #d97706 }
  line.contradicts { stroke: #dc2626 }
  circle { fill: #4f6bed }
  text { fill: CanvasText; font-size: 11px; text-anchor: middle }
  .superseded circle { fill: #999 }
  svg a:target circle, svg a:hover circle { stroke: CanvasText; stroke-width: 4 }
  article { padding: 0.5rem; border-top: 1px solid #8886; overflow-wrap: anywhere }
  article:target { background: #4f6bed33 }
  article p { margin: 0.25rem 0; white-space: pre-wrap }`;

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

export function graphPage(graph: Graph): string {
  const title = `Memora: ${graph.project === '*' ? 'all projects' : escape(graph.project)}`;
  const outgoing = new Map(graph.nodes.map(({ id }) => [id, [] as GraphEdge[]]));
  for (const edge of graph.edges) outgoing.get(edge.from)!.push(edge);
  return `${GRAPH_PAGE_MARK}<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>${title}</title>
<style>${STYLE}</style>
<main>${drawing(graph)}</main>
<aside>
<h1>${title}</h1>
<p>Memories: ${graph.nodes.length}. Click one to read it, and its number to find it in the graph. Orange
supersedes, red contradicts, dotted is similar, and a grey memory has been replaced. ${escape(graph.notes.join(' '))}</p>
${graph.nodes.map((node) => entry(node, outgoing.get(node.id)!)).join('\n')}
</aside>
</html>
`;
}

function drawing({ nodes, edges }: Graph): string {
  const places = new Map(
    nodes.map(({ id, x = 0, y = 0 }) => [id, [Math.round(x), Math.round(y)] as const]),
  );
  const span = (axis: 0 | 1): [start: number, size: number] => {
    const values = [0, ...[...places.values()].map((place) => place[axis])];
    const start = Math.min(...values) - MARGIN;
    return [start, Math.max(...values) + MARGIN - start];
  };
  const [[left, width], [top, height]] = [span(0), span(1)];
  const lines = edges.map(({ from, to, type }) => {
    const [[x1, y1], [x2, y2]] = [places.get(from)!, places.get(to)!];
    return `<line class="${escape(type)}" x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}"/>`;
  });
  const dots = nodes.map(
    ({ id, label, superseded }) =>
      `<a id="n${id}" href="#m${id}"${superseded ? ' class="superseded"' : ''}><title>${escape(preview(label, 200))}</title>` +
      `<g transform="translate(${places.get(id)!.join()})"><circle r="8"/><text y="22">${escape(preview(label, LABEL_CHARS))}</text></g></a>`,
  );
  return `<svg width="${width}" height="${height}" viewBox="${left} ${top} ${width} ${height}">
<marker id="arrow" viewBox="0 0 6 6" refX="11" refY="3" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L6 3L0 6z" fill="#888"/></marker>
${[...lines, ...dots].join('\n')}
</svg>`;
}

function entry({ id, text, tags, superseded }: GraphNode, edges: GraphEdge[]): string {
  const labels = [...(superseded ? ['replaced'] : []), ...tags].map(escape).join(' · ');
  const links = edges.map(({ to, type }) => `${escape(type)} <a href="#m${to}">#${to}</a>`);
  return `<article id="m${id}"><a href="#n${id}">#${id}</a> <small>${labels}</small><p>${escape(text)}</p><small>${links.join(', ')}</small></article>`;
}
