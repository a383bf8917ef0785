/** The file of `@modelcontextprotocol/server-memory`: entities, what was observed of them, and relations. */
import { z } from 'zod';
import type { Metadata } from '../../model/payloads';
import * as schemas from '../../model/schemas';
import { REVERSE_EDGES, type EdgeType } from '../../model/edges';
import { Unreadable } from '../../shared/errors';
import { digest } from '../../shared/digest';
import { checked, parseJson } from '../../text/decode';
import type { Job } from './job';
import type { IncomingRecord } from './records';

const name = schemas.content.max(1_000);
const ITEM = z.discriminatedUnion(
  'type',
  [
    z.object({
      type: z.literal('entity'),
      name,
      entityType: z.string().trim().max(1_000).default(''),
      observations: z
        .array(z.union([z.string().trim().length(0), schemas.content], 'must be a text'))
        .default([]),
    }),
    z.object({ type: z.literal('relation'), from: name, to: name, relationType: name }),
  ],
  'must be "entity" or "relation"',
);

interface Item {
  position: string;
  read(): unknown;
}

export function readGraphLines(
  job: Job,
  file: string,
  text: string,
  project: string,
): Promise<IncomingRecord[]> {
  const items = text
    .split('\n')
    .flatMap((line, index): Item[] =>
      line.trim() ? [{ position: `line ${index + 1}`, read: () => parseJson(line) }] : [],
    );
  return readGraph(job, file, items, project);
}

/** What the server's `read_graph` tool gives. */
export function readGraphObject(
  job: Job,
  file: string,
  graph: Record<string, unknown>,
  project: string,
): Promise<IncomingRecord[]> {
  const itemsOf = (key: string, type: string): Item[] =>
    checked(z.array(z.unknown()).default([]), graph[key], key).map((item, index) => ({
      position: `${key}[${index}]`,
      read: () => ({ ...(item as object), type }),
    }));
  const items = [...itemsOf('entities', 'entity'), ...itemsOf('relations', 'relation')];
  return readGraph(job, file, items, project);
}

/** The lines of the file, saved as one array. */
export function readGraphList(
  job: Job,
  file: string,
  list: unknown[],
  project: string,
): Promise<IncomingRecord[]> {
  const items = list.map((item, index) => ({ position: `[${index}]`, read: () => item }));
  return readGraph(job, file, items, project);
}

async function readGraph(
  job: Job,
  file: string,
  items: Item[],
  project: string,
): Promise<IncomingRecord[]> {
  const records = new Map<string, IncomingRecord>();
  const entities = new Map<string, IncomingRecord>();
  const relations: { record: IncomingRecord; ends: string[] }[] = [];
  const lasting = job.store.projects.current.lastingName(project);
  const add = (text: string, own: Metadata): IncomingRecord => {
    const metadata = { source: 'server-memory', ...own };
    const draft = {
      project,
      ...job.redactor.value({ content: text.toWellFormed(), tags: [], metadata }),
    };
    const uid = digest(JSON.stringify(['server-memory', lasting, draft.content]));
    if (!records.has(uid))
      records.set(uid, { uid, draft, mentions: {}, links: new Map(), attachments: [] });
    return records.get(uid)!;
  };

  for (const { position, read } of items) {
    try {
      const item = checked(ITEM, read());
      if (item.type === 'relation') {
        const { from, to, relationType } = item;
        const text = `${from} ${relationType.replaceAll('_', ' ')} ${to}`;
        relations.push({
          record: add(text, { from, to, relation_type: relationType }),
          ends: [from, to],
        });
        continue;
      }
      const own = { entity: item.name, entity_type: item.entityType };
      const entity = add(item.entityType ? `${item.name} (${item.entityType})` : item.name, own);
      entities.set(item.name, entity);
      for (const observation of item.observations.filter(Boolean))
        join(add(`${item.name}: ${observation}`, own), entity, 'extends');
    } catch (error) {
      // A position inside one line says nothing of the file.
      job.reject(
        file,
        position,
        error instanceof Unreadable ? new Unreadable(error.message) : error,
      );
    }
    await job.breathe();
  }

  for (const { record, ends } of relations) {
    const [from, to] = ends.map((end) => entities.get(end));
    for (const entity of [from, to]) if (entity) join(record, entity, 'references');
    if (from && to) join(from, to, 'related_to');
  }
  return [...records.values()];
}

function join(from: IncomingRecord, to: IncomingRecord, type: EdgeType): void {
  if (from === to) return;
  from.links.set(to.uid, type);
  to.links.set(from.uid, REVERSE_EDGES[type]);
}
