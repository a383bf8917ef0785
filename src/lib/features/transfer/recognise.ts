/** Tells what each file is, and has it read into steps. */
import { GLOBAL_PROJECT } from '../../model/projects';
import type { Checkout } from '../../shared/checkout';
import { Unreadable } from '../../shared/errors';
import { ARCHIVE_FORMAT } from './archive-format';
import { archiveSteps } from './archive-import';
import { decodeText, parseJson } from '../../text/decode';
import type { Job } from './job';
import { readGraphLines, readGraphList, readGraphObject } from './knowledge-graph';
import { documentSteps, factSteps } from './markdown-import';
import { isSqlite, readDatabase } from './python/database';
import { readEntries } from './python/entries';
import { recordSteps, type IncomingRecord } from './records';
import type { InputFile } from '../../shared/transfer';
import { isRecord } from '../../shared/json';

export interface ReadOptions {
  projectOf(checkout: Checkout): string;
  project?: string;
  as?: 'facts' | 'documents';
}

const MARKDOWN = /\.(?:md|markdown|mdx|mdc|txt)$/i;
/** In capitals only, since `docs/agents.md` and `memory-model.md` are documents. */
const MEMORY_FILE = /(?:^|\/)(?:MEMORY|CLAUDE|AGENTS|GEMINI)(?![A-Za-z])[^/]*$/;
const LONE_MEMORY_FILE = /(?:^|\/)(?:memory|claude|agents)\.md$/i;
const MEMORY_TYPE = /^[ \t]*type:[ \t]*["']?(?:user|feedback|project|reference)\b/m;
const ONE_JSON_VALUE = /^\s*(?:\[|\{\s*"(?:format|count|memories|entities)")/;
const GRAPH_LINE = /^[ \t]*\{.*"type":\s*"(?:entity|relation)"/m;

export async function planImport(
  job: Job,
  files: InputFile[],
  options: ReadOptions,
): Promise<void> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  for (const file of files) {
    try {
      await planFile(job, file, byPath, options);
    } catch (error) {
      job.reject(file.path, undefined, error);
    }
    await job.breathe();
  }
}

async function planFile(
  job: Job,
  file: InputFile,
  all: Map<string, InputFile>,
  options: ReadOptions,
): Promise<void> {
  const { path, bytes } = file;
  const project = options.project ?? GLOBAL_PROJECT;
  const database = /^(.*)-(?:wal|shm)$/.exec(path)?.[1];
  if (database !== undefined) {
    if (all.has(database)) return;
    throw new Unreadable(
      `is only a part of a database. Import ${database}, which brings it along.`,
    );
  }
  const noteAs = (): void => {
    if (options.as)
      job.note(path, undefined, `is no Markdown, so it is not read as ${options.as}.`);
  };
  if (isSqlite(bytes)) {
    noteAs();
    const entries = await readDatabase(job, bytes, all.get(`${path}-wal`)?.bytes);
    const records = await readEntries(job, path, entries, project);
    return job.plan('python_database', await recordSteps(job, records));
  }
  if (/\.(?:db|sqlite3?)$/i.test(path))
    throw new Unreadable('is not an SQLite database. If it is compressed or encrypted, unpack it.');

  const text = decodeText(bytes);
  if (!text.trim()) return job.note(path, undefined, 'is empty.');
  if ((!MARKDOWN.test(path) && /^\s*[[{]/.test(text)) || /\.jsonl?$/i.test(path)) {
    noteAs();
    return planJson(job, path, text, options.project);
  }
  if (!MARKDOWN.test(path) && !options.as) {
    throw new Unreadable(
      'is of no known format. Memora reads Markdown, its own export, the database and JSON export of the Python Memora, and the JSONL file of the MCP memory server.',
    );
  }

  if (options.as ? options.as === 'documents' : !holdsFacts(path, text, all))
    return job.plan('document', documentSteps(job, path, text, project));
  const place = {
    path,
    project: options.project ?? (file.checkout ? options.projectOf(file.checkout) : GLOBAL_PROJECT),
    titled: !MEMORY_FILE.test(path) && !LONE_MEMORY_FILE.test(path),
    hasFile: (name: string) => all.has(besides(path, name)),
  };
  job.plan('facts', factSteps(job, text, place));
}

async function planJson(job: Job, path: string, text: string, named?: string): Promise<void> {
  const project = named ?? GLOBAL_PROJECT;
  const planGraph = async (records: Promise<IncomingRecord[]>): Promise<void> =>
    job.plan('knowledge_graph', await recordSteps(job, await records));
  // Any of the first lines may tell, so that a damaged one does not hide what the file is.
  if (!ONE_JSON_VALUE.test(text) && GRAPH_LINE.test(text.slice(0, 100_000)))
    return planGraph(readGraphLines(job, path, text, project));

  const value = parseJson(text);
  if (isRecord(value) && value.format === ARCHIVE_FORMAT) {
    if (named) job.note(path, undefined, `keeps its own projects, so nothing moves to ${named}.`);
    return job.plan('archive', await archiveSteps(job, value));
  }
  if (isRecord(value) && Array.isArray(value.entities))
    return planGraph(readGraphObject(job, path, value, project));
  if (Array.isArray(value) && value.some((item) => isRecord(item) && item.type === 'entity'))
    return planGraph(readGraphList(job, path, value, project));

  const list = isRecord(value) ? value.memories : value;
  if (!Array.isArray(list))
    throw new Unreadable('is JSON, but no export: it has neither "memories" nor "entities".');
  const entries = list.map((entry: unknown, index) => ({ position: `memories[${index}]`, entry }));
  job.plan('python_json', await recordSteps(job, await readEntries(job, path, entries, project)));
}

/** An agent's memory file, or one of those that Claude Code keeps beside its MEMORY.md. */
function holdsFacts(path: string, text: string, all: Map<string, InputFile>): boolean {
  if (MEMORY_FILE.test(path) || (all.size === 1 && LONE_MEMORY_FILE.test(path))) return true;
  const inMemoryFolder = /(?:^|\/)memory\/[^/]*$/.test(path);
  const indexed = all.has(besides(path, 'MEMORY.md'));
  const typed = MEMORY_TYPE.test(/^---\n(.*?)\n---/s.exec(text.slice(0, 5_000))?.[1] ?? '');
  return Number(inMemoryFolder) + Number(indexed) + Number(typed) >= 2;
}

function besides(path: string, name: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1) + name.replace(/^\.\//, '');
}
