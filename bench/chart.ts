import type { Figures } from './peers';

const TITLES: Record<keyof Figures, string> = {
  search: 'Search',
  write: 'One write',
  load: 'Loading, for each memory',
  start: 'Process start to tools/list',
};
const [WIDTH, MARGIN, BARS_FROM, LONGEST_BAR, ROW] = [640, 20, 170, 380, 22];

/** A group of bars for each measure, each group on a scale of its own. */
export function chart(servers: Map<string, Figures>, memories: number): string {
  let y = MARGIN + 12;
  const text = (x: number, words: string, attributes = ''): string =>
    `<text x="${x}" y="${y}"${attributes}>${words}</text>`;
  const parts = [
    text(MARGIN, `Milliseconds at ${memories.toLocaleString('en')} memories. Shorter is faster.`),
  ];
  for (const [measure, title] of Object.entries(TITLES) as [keyof Figures, string][]) {
    y += 1.5 * ROW;
    parts.push(text(MARGIN, title, ' font-weight="600"'));
    const longest = Math.max(...[...servers.values()].map((figures) => figures[measure]));
    for (const [name, { [measure]: ms }] of servers) {
      y += ROW;
      const length = Math.max(1, Math.round((LONGEST_BAR * ms) / longest));
      const fill = name === 'Memora' ? '#5b5bd6' : '#b9bbc6';
      parts.push(
        text(MARGIN, name),
        `<rect x="${BARS_FROM}" y="${y - 12}" width="${length}" height="15" rx="2" fill="${fill}"/>`,
        text(BARS_FROM + length + 8, ms.toFixed(ms < 100 ? 1 : 0)),
      );
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + MARGIN}" font-family="system-ui, sans-serif" font-size="13" fill="#1c2024">`,
    '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
    ...parts,
    '</svg>\n',
  ].join('\n');
}
