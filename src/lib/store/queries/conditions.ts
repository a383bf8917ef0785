/** The conditions that a query on memories is put together from. None is ever NULL, so `not` holds. */
import { DOCUMENT_FRAGMENT } from '../../model/documents';
import { CLOSED_STATUSES, type WorkType } from '../../model/items';
import { KINDS, TYPED, type AppKind, type Kind, type Place } from '../../model/kinds';
import { STATUS_DAYS } from '../../model/memory';
import { ALL_PROJECTS, GLOBAL_PROJECT } from '../../model/projects';
import type { RuleLine } from '../../model/rule-lines';
import { fingerprint } from '../../shared/digest';
import { DAY_MS } from '../../shared/time';
import { caseless, tagKeys } from '../../text/comparable';
import { isAscii } from '../db/functions';
import { IN_LIST, APP_KIND, oneOf, PATH, SOURCE_FILE, where, type Where } from '../db/sql';
import { isCurrent, isLive } from '../state/tables';
import type { Words } from './words';

export type { Where };

/** A part that is no condition is left out, so that `wanted && condition` can be one. */
export function allOf(...given: (Where | false | '' | undefined)[]): Where {
  const parts = given.filter((part) => typeof part === 'object');
  return {
    sql: parts.map(({ sql }) => `(${sql})`).join(' AND ') || '1',
    values: parts.flatMap(({ values }) => values),
  };
}

export function either(a: Where, b: Where): Where {
  return where(`((${a.sql}) OR (${b.sql}))`, ...a.values, ...b.values);
}

export function not({ sql, values }: Where): Where {
  return { sql: `NOT (${sql})`, values };
}

export const ANY = allOf();

// How a memory stands.

export const LIVE = where(isLive('m'));
export const CURRENT = where(isCurrent('m'));
export const SUPERSEDED = allOf(LIVE, where('m.superseded'));
export const TRASHED = where('m.trashed_at IS NOT NULL');
export const REPLACES_ANOTHER = where(
  `EXISTS (SELECT 1 FROM lineage WHERE target = m.uid AND type = 'superseded_by')`,
);
export const UNJUDGED = where('m.unjudged IS NOT NULL');
export const awaitingJudge = (...machines: string[]): Where =>
  allOf(UNJUDGED, oneOf('m.unjudged', machines));
/** No fragment that follows its root into the trash, and out of it. */
export const STANDS_ALONE = where('m.part_of IS NULL');

// Whose it is, and which.

export const inProject = (project: string): Where => where('m.project = ?', project);

/** A project sees its own memories and the global ones. */
export function visibleTo(project: string, alias = 'm'): Where {
  return project === ALL_PROJECTS ? ANY : oneOf(`${alias}.project`, [project, GLOBAL_PROJECT]);
}

export const withUid = (uid: string): Where => where('m.uid = ?', uid);
export const withUids = (uids: string[]): Where => where(`m.uid ${IN_LIST}`, JSON.stringify(uids));
export const withNumbers = (numbers: number[]): Where =>
  where(`m.number ${IN_LIST}`, JSON.stringify(numbers));
export const numberedAfter = (number: number): Where => where('m.number > ?', number);

// What it is.

export function withField(
  key: 'type' | 'kind' | 'status' | 'node_kind',
  ...values: string[]
): Where {
  return oneOf(`coalesce(m.metadata ->> '${key}', '')`, values);
}

export const ofType = (...types: string[]): Where => withField('type', ...types);
export const ofKind = (kinds: readonly AppKind[]): Where => oneOf(APP_KIND, kinds);
export const ofMainKind = (kind: Kind): Where => where('m.kind = ?', kind);
/** It is of one of these kinds, or one of its live statements is. */
export const withKind = (kinds: Kind[]): Where =>
  where(`(${kinds.map(() => 'instr(m.kinds, ?)').join(' OR ')})`, ...kinds);
export const PINNED = where('m.pinned');
/** See `hasFaded`. */
export const faded = (now: number): Where =>
  allOf(ofMainKind('status'), untouchedSince(now - STATUS_DAYS * DAY_MS));

export function shownIn(place: Place): Where {
  const asNotes = KINDS.fact.shownIn.includes(place);
  const others = [...TYPED].filter(([, kind]) => KINDS[kind].shownIn.includes(place) !== asNotes);
  const typed = ofType(...others.map(([type]) => type));
  return asNotes ? not(typed) : typed;
}

export const CLOSED = withField('status', ...CLOSED_STATUSES);
export const openWork = (type: WorkType): Where => allOf(CURRENT, ofType(type), not(CLOSED));

/** A fragment of this root, wherever it is. */
export function fragmentOf(root: string): Where {
  return allOf(
    where(`m.uid IN (SELECT source FROM links WHERE target = ? AND type = 'extends')`, root),
    ofType(DOCUMENT_FRAGMENT),
  );
}

// Which file it is from.

const RULE_FILE = `m.metadata ->> 'rule_file'`;

export const RULE_LINE = where(`${RULE_FILE} IS NOT NULL`);
export const fromRuleFile = (file: string): Where => where(`${RULE_FILE} IS ?`, file);
export const fromRuleFiles = (files: string[]): Where =>
  where(`coalesce(${RULE_FILE}, '') ${IN_LIST}`, JSON.stringify(files));
/** It holds only for some folders or files. */
export const SCOPED_RULE = allOf(RULE_LINE, where(`m.metadata -> 'applies_to' IS NOT NULL`));

/** A fact that the first release's `memora import` took from a file of one of these names. */
export function importedAs(names: string[]): Where {
  return allOf(
    where(`m.agent IS 'import' AND ${RULE_FILE} IS NULL AND m.metadata ->> 'confidence' IS NULL`),
    oneOf(`coalesce(m.metadata ->> 'source', '')`, names),
  );
}

/** The opposite of `holdTogether`, for a line of a rule file in this project. */
export function comparableWith(project: string, { file, scope, repository }: RuleLine): Where {
  const otherFile = where(
    `${RULE_FILE} IS NOT ? AND m.project = ? AND m.metadata ->> 'repository' IS ?
       AND coalesce(m.metadata -> 'applies_to', '[]') = json(?)`,
    ...[file, project, repository ?? null, JSON.stringify(scope)],
  );
  return scope.length > 0 ? allOf(RULE_LINE, otherFile) : either(not(RULE_LINE), otherFile);
}

export const fromSource = (source: string): Where => where(`m.metadata ->> 'source' IS ?`, source);

/** Without a file, from any. */
export const importedFrom = (file?: string): Where =>
  file === undefined ? where(`${SOURCE_FILE} IS NOT NULL`) : where(`${SOURCE_FILE} IS ?`, file);

// When it was written.

export const writtenSince = (time: number): Where => where('m.created_at >= ?', time);
export const writtenBefore = (time: number): Where => where('m.created_at < ?', time);
/** In the order of the log, whatever the wall clocks said. */
export const loggedBefore = ({ hlc, number }: { hlc: number; number: number }): Where =>
  where('(m.hlc, m.number) < (?, ?)', hlc, number);
export const untouchedSince = (time: number): Where =>
  where('coalesce(m.updated_at, m.created_at) < ?', time);

// What it holds.

export const IN_HIERARCHY = where(`${PATH} IS NOT NULL`);
export const HOLDS_INLINE_IMAGE = where(`instr(coalesce(m.metadata -> 'images', ''), '"data:')`);

export function withAnyTag(tags: string[]): Where {
  const keys = tags.flatMap(tagKeys);
  const beyondAscii = isAscii(keys) ? '0' : 'octet_length(own.value) > length(own.value)';
  return where(
    `EXISTS (SELECT 1 FROM json_each(m.tags) own WHERE lower(own.value) ${IN_LIST}
       OR (${beyondAscii} OR instr(own.value, ','))
         AND EXISTS (SELECT 1 FROM json_each(tag_keys(own.value)) WHERE value ${IN_LIST}))`,
    JSON.stringify(keys),
    JSON.stringify(keys),
  );
}

export function withText(content: string): Where {
  const sql = 'm.text_id IN (SELECT id FROM texts WHERE fingerprint = ? AND content = ?)';
  return where(sql, fingerprint(content), content);
}

/** Its text equals this one after normalising. */
export const saying = (content: string): Where =>
  where('m.text_id IN (SELECT id FROM texts WHERE fingerprint = ?)', fingerprint(content));

/** One of the texts that it has had equals this one after normalising. */
export const everSaid = (content: string): Where =>
  where('m.uid IN (SELECT uid FROM texts WHERE fingerprint = ?)', fingerprint(content));

/** One of the texts that it has had holds this one. */
export const everContained = (text: string): Where =>
  where('EXISTS (SELECT 1 FROM texts WHERE uid = m.uid AND instr(content, ?))', text);

export const withWords = ({ expression }: Words): Where =>
  where('m.text_id IN (SELECT rowid FROM words WHERE words MATCH ?)', expression);

export function containsEveryWord(query: string): Where {
  const words = [...new Set(caseless(query).split(/[\s\0]+/))].filter(Boolean);
  if (words.length === 0) return ANY;
  const lowered = isAscii(words) ? 'lower' : 'caseless';
  // The limit keeps SQLite from working out the text again for each word.
  return where(
    `EXISTS (SELECT 1 FROM (SELECT ${lowered}(content || ' ' || m.tags || ' ' || m.metadata) AS whole
       FROM texts WHERE id = m.text_id LIMIT 1) WHERE ${words.map(() => 'instr(whole, ?)').join(' AND ')})`,
    ...words,
  );
}
