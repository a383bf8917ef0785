/** Tells what each file is, and has it read into steps. */
import { GLOBAL_PROJECT } from '../../model/projects';
import { LIMITS } from '../../shared/limits';
import { isNamedAsRules } from '../../shared/rule-files';
import { Unreadable } from '../../shared/errors';
import { ARCHIVE_FORMAT } from './archive-format';
import { archiveSteps } from './archive-import';
import { decodeText, parseJson } from '../../text/decode';
import type { Job } from './job';
import { readGraphLines, readGraphList, readGraphObject } from './knowledge-graph';
import { documentSteps } from './document-import';
import { jsonLines } from './json-lines';
import { factSteps } from './markdown-import';
import type { Owner } from './owner';
import { identifyRules } from './rules/identify';
import { planRules } from './rules/steps';
import { isSqlite, readDatabase } from './python/database';
import { readEntries } from './python/entries';
import { recordSteps, type IncomingRecord } from './records';
import type { InputFile } from '../../shared/transfer';
import { isRecord } from '../../shared/json';

export interface ReadOptions {
  ownerOf(file: InputFile): Owner;
  project?: string;
  as?: 'facts' | 'documents';
  judge_later: boolean;
}

const MARKDOWN = /\.(?:md|markdown|mdx|mdc|txt)$/i;
/** In capitals only, since `docs/agents.md` and `memory-model.md` are documents. */
const AGENTS_FILE = /(?:^|\/)(MEMORY|CLAUDE|AGENTS|GEMINI)(?![A-Za-z])[^/]*$/;
const LONE_AGENTS_FILE = /(?:^|\/)(memory|claude|agents)\.md$/i;
const MEMORY_TYPE = /^[ \t]*type:[ \t]*["']?(?:user|feedback|project|reference)\b/m;
const ONE_JSON_VALUE = /^\s*(?:\[|\{\s*"(?:format|count|memories|entities)")/;
const FORMATS =
  'Memora reads Markdown, rule files, its own export, the database and JSON export of the Python Memora, the JSONL file of the MCP memory server, and lines of {"content": "…"}.';
const ONE_OBJECT_A_LINE = /^\s*\{.*\}[ \t]*\n\s*\{/;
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
  const ruling = file.scope !== undefined || isNamedAsRules(path);
  const markdown = ruling || MARKDOWN.test(path);
  // An empty rule file takes back all that it said.
  if (!text.trim() && (!ruling || options.as === 'documents'))
    return job.note(path, undefined, 'is empty.');
  if ((!markdown && /^\s*[[{]/.test(text)) || /\.jsonl?$/i.test(path)) {
    noteAs();
    return planJson(job, path, text, options.project);
  }
  if (!markdown && !options.as) throw new Unreadable(`is of no known format. ${FORMATS}`);
  if (text.length > LIMITS.documentChars)
    throw new Unreadable(`has over ${LIMITS.documentChars} characters. Split it up.`);

  const owner = options.ownerOf(file);
  const name = (AGENTS_FILE.exec(path) ??
    (all.size === 1 ? LONE_AGENTS_FILE.exec(path) : null))?.[1];
  const notes = !ruling && (name ? name.toUpperCase() === 'MEMORY' : isAutoMemory(path, text, all));
  if (options.as ? options.as === 'documents' : !ruling && !notes && !name)
    return job.plan('document', documentSteps(job, file, text, owner.project));

  const source = { path, titled: !name, hasFile: (other: string) => all.has(besides(path, other)) };
  if (notes) {
    const { project = GLOBAL_PROJECT } = owner;
    return job.plan('facts', factSteps(job, text, { ...source, project }));
  }
  const identity = identifyRules(job, file, text, owner);
  planRules(job, text, { ...source, ...identity, judgeLater: options.judge_later });
}

async function planJson(job: Job, path: string, text: string, named?: string): Promise<void> {
  const project = named ?? GLOBAL_PROJECT;
  const planGraph = async (records: Promise<IncomingRecord[]>): Promise<void> =>
    job.plan('knowledge_graph', await recordSteps(job, await records));
  // Any of the first lines may tell, so that a damaged one does not hide what the file is.
  if (!ONE_JSON_VALUE.test(text) && GRAPH_LINE.test(text.slice(0, 100_000)))
    return planGraph(readGraphLines(job, path, text, project));

  const lines = jsonLines(job, path, text);
  if (lines)
    return job.plan(
      'json_lines',
      await recordSteps(job, await readEntries(job, path, lines, project)),
    );
  if (ONE_OBJECT_A_LINE.test(text) && !ONE_JSON_VALUE.test(text))
    throw new Unreadable(`is JSON Lines, but no line has a "content". ${FORMATS}`);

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
    throw new Unreadable(
      `is JSON, but no export: it has neither "memories" nor "entities". ${FORMATS}`,
    );
  const entries = list.map((entry: unknown, index) => ({ position: `memories[${index}]`, entry }));
  job.plan('python_json', await recordSteps(job, await readEntries(job, path, entries, project)));
}

/** One of the files that Claude Code keeps beside its MEMORY.md. */
function isAutoMemory(path: string, text: string, all: Map<string, InputFile>): boolean {
  const inMemoryFolder = /(?:^|\/)memory\/[^/]*$/.test(path);
  const indexed = all.has(besides(path, 'MEMORY.md'));
  const typed = MEMORY_TYPE.test(/^---\n(.*?)\n---/s.exec(text.slice(0, 5_000))?.[1] ?? '');
  return Number(inMemoryFolder) + Number(indexed) + Number(typed) >= 2;
}

function besides(path: string, name: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1) + name.replace(/^\.\//, '');
}
