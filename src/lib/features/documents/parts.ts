/** Tables and lists whose rows and items can each stand alone. */
import type { Metadata } from '../../model/payloads';
import { preview } from '../../shared/preview';
import type { Redactor } from '../../text/redact';
import { cellsOf, ITEM_MARKER, linksIn, type Block } from '../../text/markdown';

export const NODE_KINDS = ['claim', 'plan_item', 'reference', 'risk', 'section_chunk'] as const;
export type NodeKind = (typeof NODE_KINDS)[number];

export interface Part {
  kind: NodeKind;
  body: string;
  metadata?: Metadata;
}

/** A secret that only its column's name gives away, and what takes its place in the original. */
export interface Erasure {
  start: number;
  end: number;
  text: string;
}

const COLUMN_NAME_CHARS = 80;
const LINK_ITEM_CHARS = 1_000;

const RISK_HEADING =
  /\b(?:risks?|risky|questions?|caveats?|concerns?|unknowns?|unresolved|pitfalls?|threats?|bedenken|unbekannte[sn]?|unklar\w*|fallstricke?|gefahr(?:en)?|fragen?)\b|risik(?:o|en)|vorbehalt|ungeklärt|ungelöst|\bopen(?:$| (?:issue|point|item|problem|topic))|\boffen(?:$|e (?:punkt|them|problem))/i;

export function isRiskHeading(heading: string): boolean {
  return RISK_HEADING.test(heading);
}

/** A claim for each row, as `Column: cell` lines. */
export function claimsOf(table: Block, redactor: Redactor, erasures: Erasure[]): Part[] {
  const [header, ...rows] = table.children;
  const unescape = (source: string): string => source.replaceAll('\\|', '|');
  const names = cellsOf(header!).map(({ source }) => unescape(source));
  const unused = new Set(names.filter(Boolean));

  const claims = rows.flatMap((row): Part[] => {
    let confidence: string | undefined;
    const lines = cellsOf(row).flatMap(({ source, start }, column) => {
      if (!source) return [];
      confidence ??= /^[*_`]*(high|medium|low)[*_`]*$/i.exec(source)?.[1]!.toLowerCase();
      const name = names[column];
      if (!name) return unescape(source);
      if (name.length <= COLUMN_NAME_CHARS) unused.delete(name);
      const label = `${preview(name, COLUMN_NAME_CHARS)}: `;
      const clean = redactor.text(label + source).slice(label.length);
      if (clean !== source) erasures.push({ start, end: start + source.length, text: clean });
      return label + unescape(clean);
    });
    const metadata = confidence ? { confidence } : {};
    return lines.length > 0 ? [{ kind: 'claim', body: lines.join('\n'), metadata }] : [];
  });
  if (unused.size === 0) return claims;
  return [{ kind: 'section_chunk', body: header!.source.trim() }, ...claims];
}

/** A part for each item, or null for a list that reads better as a whole. */
export function itemsOf(list: Block, aboutRisks: boolean): Part[] | null {
  const bodies = list.children.map(itemSource);
  const ordered = list.type === 'ordered_list';
  if (bodies.includes('')) return null;
  if (aboutRisks) return bodies.map((body) => ({ kind: 'risk', body }));
  const isLink = (body: string): boolean => startsWithLink(body, !ordered);
  if (bodies.filter(isLink).length * 2 > bodies.length)
    return bodies.map((body) => ({ kind: isLink(body) ? 'reference' : 'section_chunk', body }));
  if (!ordered) return null;

  let number = 0;
  return list.children.map((item, index) => {
    // Numbers count as written, except that `1. 1. 1.` counts on, as it does when rendered.
    const written = parseInt(item.source);
    number = index === 0 || written > number ? written : number + 1;
    const body = `Plan item ${number}: ${bodies[index]}`;
    return { kind: 'plan_item', body, metadata: { item_number: number } };
  });
}

/** Spells out the link of a `reference` part. */
export function asReference({ body }: Part): Part {
  const links = linksIn(body);
  if (!links[0]) return { kind: 'section_chunk', body };
  const metadata = { source_urls: [...new Set(links.map(({ url }) => url))] };
  const { url } = links[0];
  const label = links[0].label || url;
  // Only a plain link at the start is taken apart, so that nothing of another form is lost.
  const plain = [`[${label}](${url})`, `<${url}>`, url].find((form) => body.startsWith(form));
  const rest = plain
    ? body
        .slice(plain.length)
        .replace(/^[\s:,–—-]+(?<=\s)/, '')
        .trim()
    : '';
  const lines = [`Reference: ${plain ? label : body}`, `URL: ${url}`];
  if (rest) lines.push(`Relevance: ${rest}`);
  return { kind: 'reference', body: lines.join('\n'), metadata };
}

/** An item that is a link with a remark, or with `labelled` also a short label and a link. */
function startsWithLink(body: string, labelled: boolean): boolean {
  if (body.length > LINK_ITEM_CHARS) return false;
  const leading = /^[*_]{0,2}(?:\[[^\]]*\]\(|<?https?:\/\/)/;
  const trailing = /^[^\n]{1,80}(?:\[[^\]]*\]\([^)]*\)|https?:\/\/\S+)\.?$/;
  return leading.test(body) || (labelled && trailing.test(body));
}

/** An item without its marker, and with its further lines moved left by as much. */
function itemSource({ source }: Block): string {
  const marker = ITEM_MARKER.exec(source)?.[0] ?? '';
  const indent = new RegExp(`\\n(?:\\t| {1,${Math.max(1, marker.length)}})`, 'g');
  return source.slice(marker.length).replace(indent, '\n').trim();
}
