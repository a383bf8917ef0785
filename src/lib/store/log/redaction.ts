/**
 * Takes the secrets out of whole changes: those that an export brings, and on each reading those that
 * older rules let into the log. The log itself keeps the latter until they are purged.
 */
import { spanOf, type Quote } from '../../model/lineage';
import type { Payload } from '../../model/payloads';
import type { Identities } from '../../shared/checkout';
import { Redactor, redactPart, RULES_VERSION, secretsIn } from '../../text/redact';
import type { Database } from '../db/database';
import { IN_LIST } from '../db/sql';

/** SQL: the batch `b` was written under older rules than today's. */
export const MAY_HOLD_SECRETS = `coalesce(b.head ->> 'redacted', 0) < ${RULES_VERSION}`;

/** A reason names the words in which two texts differ, and nothing in it tells that they are secret. */
const WITHHELD = 'the reason is withheld, as it may quote a secret';

/** A copy of a change without secrets. `textsOf` gives what the memories that it names have said. */
export function redactChange(
  redactor: Redactor,
  uids: string[],
  payload: Payload,
  textsOf: (uids: string[]) => string[],
): Payload {
  const skipped = payload.kind === 'decision' && payload.decision.skipped;
  if (skipped) return redactRemarks(redactor, payload, [...textsOf(uids), skipped.content]);
  // A decision that names one memory has compared it with none.
  return ['statement', 'doubt', 'decision'].includes(payload.kind) && uids.length > 1
    ? redactRemarks(redactor, payload, textsOf(uids))
    : redactPayload(redactor, payload);
}

/** The same for a change that quotes no other text. */
export function redactPayload(redactor: Redactor, payload: Payload): Payload {
  // Base64 can look like a key by chance.
  if (payload.kind === 'attachment') return payload;
  if (payload.kind === 'create') return { ...payload, ...redactor.draft(payload) };
  // A project's name stays as it is, whatever it looks like.
  if (payload.kind === 'set' && payload.field === 'project') return payload;
  if (payload.kind === 'set' && payload.field === 'branch' && payload.value)
    return { ...payload, value: { ...payload.value, branch: redactor.text(payload.value.branch) } };
  if (payload.kind === 'project') {
    if (payload.step !== 'seen') return payload;
    return { ...payload, seen: redactIdentities(redactor, payload.seen) };
  }
  if (payload.kind === 'anchors') {
    // The rest are hashes.
    const anchors = payload.anchors.map(({ name, path, symbol, ...hashes }) => ({
      ...redactor.value({ name, path, symbol }),
      ...hashes,
    }));
    return { ...payload, anchors, pending: redactor.value(payload.pending) };
  }
  if (payload.kind !== 'meta') return redactor.value(payload);
  const [key, value] = Object.entries(redactor.value({ [payload.key]: payload.value ?? null }))[0]!;
  return { ...payload, key, value };
}

export function redactIdentities<T extends Identities>(redactor: Redactor, seen: T): T {
  const { folder, remote } = seen;
  return { ...seen, folder: redactor.text(folder), remote: remote && redactor.text(remote) };
}

/** A change of a batch that `MAY_HOLD_SECRETS`, as it may be read. */
export function masked(db: Database, uids: string[], payload: Payload): Payload {
  return redactChange(new Redactor(), uids, payload, (named) => writtenTexts(db, named));
}

/** Every text that the memories have had, unmasked, newest first. */
export function writtenTexts(db: Database, uids: string[]): string[] {
  return db.column(
    `SELECT coalesce(c.payload ->> '$.value.text', c.payload ->> 'content')
     FROM change_uids u CROSS JOIN changes c ON c.id = u.change
     WHERE u.uid ${IN_LIST} AND c.uids ->> 0 = u.uid
       AND coalesce(c.payload ->> 'field', c.payload ->> 'kind') IN ('content', 'create')
     ORDER BY c.id DESC`,
    JSON.stringify(uids),
  );
}

/** What speaks of memories is redacted by what those hold, since it lacks their context. */
function redactRemarks(redactor: Redactor, payload: Payload, texts: string[]): Payload {
  const hasSecret = texts.some((text) => secretsIn(text).length > 0);
  return redactor.value(payload, (given) => {
    if (isQuote(given)) return requote(given, texts);
    return hasSecret && given.reason ? { reason: WITHHELD } : {};
  });
}

const isQuote = (value: Partial<Record<keyof Quote, unknown>>): value is Quote =>
  typeof value.text === 'string' && typeof value.start === 'number';

/** The same words in the redacted text, of which a quote must stay an exact part. */
function requote(quote: Quote, texts: string[]): Partial<Quote> {
  const { text, start } = quote;
  const exact = texts.find((source) => source.startsWith(text, start));
  if (exact !== undefined) return redactPart(exact, spanOf(quote));
  const edited = texts.find((source) => source.includes(text));
  return edited ? redactPart(edited, spanOf({ text, start: edited.indexOf(text) })) : {};
}
