/**
 * Each current memory's nearest others, found once after it gets its vector. Duplicates, clusters and
 * supersession checks read these pairs, so no call compares everything with everything.
 */
import { GLOBAL_PROJECT } from '../../model/projects';
import { pause } from '../../shared/pause';
import { IN_LIST } from '../db/sql';
import type { ChangeLog } from '../log/change-log';
import type { Ports } from '../ports';
import { allOf, CURRENT, type Where, shownIn } from '../queries/conditions';
import type { NearPair } from '../rows';
import type { Embeddings } from './embeddings';

export const NEAREST = 10;

/** Only the opening passages of a long text are looked up, as each costs a scan. */
const PASSAGES = 4;
/** One step scans about this many vectors, which takes a few milliseconds. */
const SCANNED_PER_STEP = 50_000;
const TEXTS_PER_STEP = 20;
/** A call works off the backlog for this long, and then answers with what there is. */
const CATCH_UP_MS = 15_000;
/** It also embeds this many texts itself. More are a bulk load, which it would only slow. */
const EMBED_UP_TO = 64;

export const PAIRABLE = allOf(CURRENT, shownIn('comparisons'));

export interface PairQuery {
  /** Both memories must meet it. */
  filter: Where;
  min: number;
  max?: number;
  /** Leaves out the pairs on which someone has given a verdict. */
  unsettled?: boolean;
}

interface Survey {
  /** Changes whenever a memory or a vector does. */
  stamp: string;
  byProject: Map<string, number[]>;
  size: number;
  backlog: { textId: number; project: string }[];
}

export class Pairs {
  #survey: Survey | undefined;

  constructor(
    private readonly ports: Pick<Ports, 'db' | 'now'>,
    private readonly log: ChangeLog,
    private readonly embeddings: Embeddings,
  ) {}

  /** How many memories are paired. */
  get count(): number {
    return this.ports.db.value('SELECT count(*) FROM nearest')!;
  }

  /** How many memories have a vector and are not yet paired. */
  get backlog(): number {
    return this.#surveyed().backlog.length;
  }

  /** Pairs a few memories. False when there were none. */
  step(): boolean {
    const { db } = this.ports;
    const survey = this.#surveyed();
    const count = Math.min(TEXTS_PER_STEP, Math.ceil(SCANNED_PER_STEP / survey.size));
    const texts = survey.backlog.slice(-count);
    if (texts.length === 0) return false;
    db.transaction(() => {
      for (const { textId, project } of texts) {
        const near = this.#nearest(textId, project, survey);
        db.run(
          'INSERT OR REPLACE INTO nearest VALUES (?, ?, ?)',
          textId,
          near[0]?.[1] ?? 0,
          JSON.stringify(Object.fromEntries(near)),
        );
      }
    });
    survey.backlog.length -= texts.length;
    return true;
  }

  /** Works off the backlog for a call that needs the pairs. Gives a warning if some is left. */
  async catchUp(checkCancelled: () => void): Promise<string[]> {
    const { ports, embeddings } = this;
    const deadline = ports.now() + CATCH_UP_MS;
    const unembedded = (): number => embeddings.missing(embeddings.active).length;
    while (unembedded() > 0 && unembedded() <= EMBED_UP_TO && (await embeddings.step())) {
      checkCancelled();
    }
    while (ports.now() < deadline && this.step()) {
      await pause();
      checkCancelled();
    }
    const left = this.backlog + unembedded();
    return left > 0
      ? [`${left} memories have not been compared yet, so pairs may be missing. Call again later.`]
      : [];
  }

  /** The most similar first. */
  find({ filter, min, max = 1, unsettled = false }: PairQuery): NearPair[] {
    const { sql, values } = allOf(PAIRABLE, filter);
    const settled = `SELECT 1 FROM decisions d WHERE d.uid IN (o.uid, n.uid) AND NOT d.undone
      AND d.body ->> 'action' = 'settled' AND d.body ->> '$.targets[0].uid' IN (o.uid, n.uid)`;
    // Either memory may list the other, so a pair can be found twice.
    return this.ports.db.json<NearPair[]>(
      `WITH found AS MATERIALIZED (
         SELECT min(p.text_id, e.key + 0) AS a, max(p.text_id, e.key + 0) AS b, max(e.value) AS similarity
         FROM nearest p, json_each(p.others) e WHERE p.best >= ? AND e.value >= ?
         GROUP BY a, b HAVING similarity <= ?),
       ends AS MATERIALIZED (
         SELECT m.uid, m.text_id, m.created_at, m.number FROM memories m
         WHERE m.text_id IN (SELECT a FROM found UNION SELECT b FROM found) AND ${sql}),
       both_ways AS (SELECT a, b, similarity FROM found UNION ALL SELECT b, a, similarity FROM found)
       SELECT json_group_array(json_object('older', o.uid, 'newer', n.uid, 'similarity', similarity)
                               ORDER BY similarity DESC, n.number DESC, o.number DESC)
       FROM both_ways JOIN ends o ON o.text_id = a JOIN ends n ON n.text_id = b
       WHERE (o.created_at, o.number) < (n.created_at, n.number)
         ${unsettled ? `AND NOT EXISTS (${settled})` : ''}`,
      min,
      min,
      max,
      ...values,
    );
  }

  /** Forgets all pairs, so that they are found afresh. */
  clear(): void {
    this.ports.db.run('DELETE FROM nearest');
    this.#survey = undefined;
  }

  #nearest(textId: number, project: string, { byProject }: Survey): [number, number][] {
    const { embeddings } = this;
    const { model, vectors } = embeddings.stored(textId)!;
    const scores = embeddings.similarities({ model, vectors: vectors.slice(0, PASSAGES) });
    const near: [number, number][] = [];
    let threshold = 0;
    for (const [owner, others] of byProject) {
      if (owner !== project && owner !== GLOBAL_PROJECT && project !== GLOBAL_PROJECT) continue;
      for (const other of others) {
        if (!(scores[other]! > threshold) || other === textId) continue;
        near.push([other, scores[other]!]);
        near.sort((a, b) => b[1] - a[1]);
        if (near.length > NEAREST) threshold = near.pop()![1];
      }
    }
    // Rounding to int8 leaves a text just short of 1 against itself, and so against its copy.
    const scaled = (score: number): number => Math.min(1, score / scores[textId]!);
    return near.map(([other, score]) => [other, Number(scaled(score).toFixed(4))]);
  }

  /** A memory that stops being current loses its row, so that it meets newcomers if it comes back. */
  #surveyed(): Survey {
    const { ports, log, embeddings } = this;
    const { db } = ports;
    const model = embeddings.active;
    const stamp = [log.generation, model, db.value('SELECT max(rowid) FROM vectors')].join();
    if (this.#survey?.stamp === stamp) return this.#survey;

    if (db.meta('nearest') !== model) {
      this.clear();
      db.setMeta('nearest', model);
    }
    const byProject = new Map(
      db.json<[string, number[]][]>(
        `SELECT json_group_array(json_array(project, json(ids))) FROM (
           SELECT project, json_group_array(text_id) AS ids FROM memories m
           WHERE ${PAIRABLE.sql} AND m.uid NOT ${IN_LIST} GROUP BY project)`,
        ...PAIRABLE.values,
        JSON.stringify(embeddings.missing(model)),
      ),
    );
    const rows = new Set(db.json<number[]>('SELECT json_group_array(text_id) FROM nearest'));
    const survey: Survey = { stamp, byProject, size: 0, backlog: [] };
    for (const [project, textIds] of byProject) {
      survey.size += textIds.length;
      for (const textId of textIds)
        if (!rows.delete(textId)) survey.backlog.push({ textId, project });
    }
    if (rows.size > 0) {
      db.run(`DELETE FROM nearest WHERE text_id ${IN_LIST}`, JSON.stringify([...rows]));
    }
    return (this.#survey = survey);
  }
}
