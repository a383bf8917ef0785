/** What an import takes and reports, and an export gives. The command line and the app show the same. */
import type { Checkout } from './checkout';
import type { RuleScope } from './rule-files';

export interface InputFile {
  /** With `/`, from the top of its repository, or else with the folder that was chosen or that holds it. */
  path: string;
  bytes: Uint8Array;
  /** What tells it from every other file: in a repository `path`, and elsewhere its whole path. */
  location?: string;
  /** The repository that the file belongs to. */
  checkout?: Checkout;
  /** The name of that repository's folder, which is all that the app knows of it. */
  repository?: string;
  /** The project that a setting names for it. */
  project?: string;
  /** Given for a file that a client reads as rules. */
  scope?: RuleScope;
}

export interface Piece {
  /** The file that it is appended to, with `/`. */
  path: string;
  text: string;
  encoding?: 'base64';
}

export const FORMAT_NAMES = {
  archive: 'Memora export',
  python_database: 'Python Memora database',
  python_json: 'Python Memora JSON export',
  knowledge_graph: 'Knowledge graph of the MCP memory server',
  json_lines: 'Memories as JSON Lines',
  rules: 'Rule file',
  facts: 'Memory file',
  document: 'Markdown document',
} as const;

export type Format = keyof typeof FORMAT_NAMES;

export interface Remark {
  file: string;
  /** Such as `line 12` or `memories[3]`. */
  position?: string;
  message: string;
}

/** Two facts that were both kept, until someone settles them. A dry run has no ids for its own. */
export interface Conflict {
  id: number | null;
  text: string;
  /** Such as `web/CLAUDE.md:12`, for a fact from a file. */
  line?: string;
  other_id: number | null;
  other_text: string;
  other_line?: string;
  suspected: 'duplicate' | 'update' | 'contradiction';
}

export interface ImportSummary {
  dry_run: boolean;
  sources: { format: Format; files: number }[];
  /** The projects that gained something. */
  projects: string[];
  /** New memories. A Markdown file counts under `documents` instead. */
  added: number;
  documents: number;
  /** Of those documents, how many replace an earlier version. */
  new_versions: number;
  /** Memories and documents that the store held already. */
  known: number;
  /** Facts that were left out because they repeat another. */
  duplicates: number;
  /** Facts that replaced an older one. */
  superseded: number;
  /** Memories whose number was taken. */
  renumbered: number;
  /** Steps of history that an export brought. */
  transactions: number;
  secrets_redacted: string[];
  /** The first texts that were added. */
  samples: string[];
  conflicts: Conflict[];
  /** The rules that their file no longer has, and that go to the trash. */
  removed: Remark[];
  /** What was not imported. */
  problems: Remark[];
  /** What was imported, but not just as it stood. */
  notes: Remark[];
}

export function emptySummary(dryRun: boolean): ImportSummary {
  return {
    dry_run: dryRun,
    sources: [],
    projects: [],
    added: 0,
    documents: 0,
    new_versions: 0,
    known: 0,
    duplicates: 0,
    superseded: 0,
    renumbered: 0,
    transactions: 0,
    secrets_redacted: [],
    samples: [],
    conflicts: [],
    removed: [],
    problems: [],
    notes: [],
  };
}

const LISTED = 50;

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function describeSummary(summary: ImportSummary): string[] {
  const { dry_run, added, documents, known, projects, secrets_redacted, conflicts } = summary;
  const gains = [
    (added > 0 || documents === 0) && counted(added, 'memory', 'memories'),
    documents > 0 && counted(documents, 'document'),
  ].filter(Boolean);
  const place = projects.length > 0 ? ` to ${projects.join(', ')}` : '';
  const lines = [
    ...summary.sources.map(({ format, files }) => {
      return `Read: ${FORMAT_NAMES[format]}${files > 1 ? ` (${files} files)` : ''}`;
    }),
    `${dry_run ? 'Would add' : 'Added'} ${gains.join(' and ')}${place}.`,
    summary.new_versions > 0 && `As a new version of a document: ${summary.new_versions}.`,
    known > 0 && `Already there: ${known}.`,
    summary.duplicates > 0 && `Left out as duplicates: ${summary.duplicates}.`,
    summary.superseded > 0 && `Replacing an older fact: ${summary.superseded}.`,
    summary.renumbered > 0 && `Given a new number, as theirs was taken: ${summary.renumbered}.`,
    summary.transactions > 0 && `Steps of history: ${summary.transactions}.`,
    secrets_redacted.length > 0 && `Secrets redacted: ${secrets_redacted.join(', ')}.`,
    ...listed('Conflicts, both sides kept (settle them under Review)', conflicts, describeConflict),
    ...listed('No longer in their file (moved to the trash)', summary.removed, describeRemark),
    ...listed('Notes', summary.notes, describeRemark),
    ...listed('Not imported', summary.problems, describeRemark),
    dry_run && 'Dry run: nothing was written.',
  ];
  return lines.filter((line) => line !== false);
}

export function describeRemark({ file, position, message }: Remark): string {
  return `${file}${position ? `, ${position}` : ''}: ${message}`;
}

export function describeConflict(conflict: Conflict): string {
  const { id, text, line, other_id, other_text, other_line, suspected } = conflict;
  const verb = { duplicate: 'may repeat', update: 'may replace', contradiction: 'may contradict' };
  const side = (number: number | null, words: string, place?: string): string =>
    [number !== null && `#${number}`, JSON.stringify(words), place && `(${place})`]
      .filter(Boolean)
      .join(' ');
  return `${side(id, text, line)} ${verb[suspected]} ${side(other_id, other_text, other_line)}`;
}

function listed<T>(title: string, items: T[], describe: (item: T) => string): string[] {
  if (items.length === 0) return [];
  const rest = items.length > LISTED ? [`  and ${items.length - LISTED} more`] : [];
  return [`${title}:`, ...items.slice(0, LISTED).map((item) => `  ${describe(item)}`), ...rest];
}
