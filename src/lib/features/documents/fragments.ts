/** Cuts a document into fragments that can each be read alone. No text is left out. */
import { LIMITS } from '../../shared/limits';
import type { Metadata } from '../../model/payloads';
import { head, preview } from '../../shared/preview';
import { Redactor } from '../../text/redact';
import { isList, parseBlocks } from '../../text/markdown';
import { statementsIn } from '../../text/statements';
import { asReference, claimsOf, isRiskHeading, itemsOf } from './parts';
import type { Erasure, NodeKind, Part } from './parts';
import { sectionsOf, type Section } from './sections';

export interface Fragment {
  kind: NodeKind;
  /** Its last line names the document and the headings. */
  content: string;
  metadata: Metadata;
}

export interface CutDocument {
  /** The original, without its secrets. */
  text: string;
  title: string | undefined;
  fragments: Fragment[];
  secrets: string[];
  /** Whether neighbours had to share fragments, to stay within the limit. */
  crowded: boolean;
}

interface PlacedPart extends Part {
  path: string[];
}

const CHUNK_CHARS = 2_000;
const HEADING_CHARS = 150;

/** `argument` is what an error calls the text. */
export function cutDocument(original: string, key: string, argument?: string): CutDocument {
  const redactor = new Redactor();
  // Before cutting, since half of a private key is not recognised as one.
  const text = redactor.text(original);
  const sections = sectionsOf(parseBlocks(text, argument));
  const erasures: Erasure[] = [];
  const found = sections.flatMap((section) => partsOf(section, redactor, erasures));
  const crowded = found.length > LIMITS.documentFragments;

  const fragments = (crowded ? packed(found) : found).map((part) =>
    toFragment(key, part.kind === 'reference' ? { ...asReference(part), path: part.path } : part),
  );
  const title = found.find(({ path }) => path.length > 0)?.path[0];
  return { text: erase(text, erasures), title, fragments, secrets: [...redactor.kinds], crowded };
}

/** A fragment's text without the line that says where it is from. */
export function bodyOf(content: string): string {
  return content.replace(/\n\nSource: .*$/, '');
}

function partsOf(
  { path, blocks, hasSubsections }: Section,
  redactor: Redactor,
  erasures: Erasure[],
): PlacedPart[] {
  const shortPath = path.map((title) => preview(title, HEADING_CHARS));
  const heading = path.at(-1);
  // A title such as "Risk engine" does not make risks of all that is below it.
  const aboutRisks = path
    .slice(path.length > 1 ? 1 : 0)
    .slice(-2)
    .some(isRiskHeading);
  const groups: Part[][] = [];
  let prose: string[] = [];
  const flush = (): void => {
    const body = prose.join('\n\n');
    if (body.trim()) groups.push([{ kind: 'section_chunk', body }]);
    prose = [];
  };
  for (const block of blocks) {
    const own =
      block.type === 'table'
        ? claimsOf(block, redactor, erasures)
        : isList(block) && itemsOf(block, aboutRisks);
    if (own) {
      flush();
      groups.push(own);
    } else prose.push(block.source);
  }
  flush();

  const parts = groups.flat();
  if (heading !== undefined) {
    const cutShort = heading !== shortPath.at(-1);
    if (parts[0]?.kind === 'section_chunk') parts[0].body = `${heading}\n\n${parts[0].body}`;
    else if (cutShort || (parts.length === 0 && !hasSubsections))
      parts.unshift({ kind: 'section_chunk', body: heading });
  }
  return parts.flatMap((part) => {
    const pieces = chunksOf(
      part.body
        .split('\n')
        .map((line) => line.trimEnd())
        .join('\n'),
    );
    return pieces.map((body, index) => {
      const metadata = { ...part.metadata, ...(pieces.length > 1 && { chunk_index: index }) };
      return { ...part, body, metadata, path: shortPath };
    });
  });
}

/** Cuts at the last paragraph, line, sentence or word that ends in the second half of a chunk. */
function chunksOf(body: string): string[] {
  const chunks: string[] = [];
  for (let start = 0; start < body.length;) {
    let chunk = head(body.slice(start, start + 2 * CHUNK_CHARS + 1), CHUNK_CHARS);
    if (start + chunk.length < body.length) {
      const late = (end = 0): number | undefined => (end > chunk.length / 2 ? end : undefined);
      const after = (gap: string): number | undefined => late(chunk.lastIndexOf(gap) + gap.length);
      chunk = chunk.slice(
        0,
        after('\n\n') ?? after('\n') ?? late(statementsIn(chunk).at(-1)?.start) ?? after(' '),
      );
    }
    start += chunk.length;
    if (chunk.trim()) chunks.push(chunk.trimEnd());
  }
  return chunks;
}

/** Joins neighbours into chunks, each under the headings of its first part. */
function packed(parts: PlacedPart[]): PlacedPart[] {
  const chunks: PlacedPart[] = [];
  let previous: string[] = [];
  for (const { body, path } of parts) {
    const open = chunks.at(-1);
    const entered = path.filter((title, depth) => title !== previous[depth]);
    if (open && open.body.length + body.length < CHUNK_CHARS)
      open.body += ['', ...entered, body].join('\n\n');
    else chunks.push({ kind: 'section_chunk', body, path });
    previous = path;
  }
  return chunks;
}

function toFragment(key: string, { kind, body, metadata, path }: PlacedPart): Fragment {
  return {
    kind,
    content: `${body}\n\nSource: ${[key, ...path].join(' > ')}`,
    metadata: { ...metadata, section_heading: path.at(-1) ?? '', heading_path: path },
  };
}

function erase(text: string, erasures: Erasure[]): string {
  const kept = erasures.map(
    (erasure, index) => text.slice(erasures[index - 1]?.end ?? 0, erasure.start) + erasure.text,
  );
  return kept.join('') + text.slice(erasures.at(-1)?.end ?? 0);
}
