/** Replaces secrets in text. Every finder runs in linear time, since texts are long and untrusted. */
import { candidatesIn } from './secrets/context';
import { joined, MARK, type Finding } from './secrets/finding';
import { findFormats } from './secrets/formats';
import { isSecret, KINDS, roleOfVariable } from './secrets/names';
import { createScorer, passes } from './secrets/net';
import weights from './secrets/net.weights.json';
import { findKnownTokens } from './secrets/secretlint';
import { overlaps, type Span } from './spans';

/** Raise this when the rules or the net find more. What was stored before is then masked anew. */
export const RULES_VERSION = 3;

const scoreOf = createScorer(weights);

/** The secrets of a text, in order and without overlaps. */
export function secretsIn(text: string): Finding[] {
  const findings = [...findKnownTokens(text), ...findFormats(text)];
  for (const candidate of candidatesIn(text)) {
    const { start, end, role = 'secret', kind = KINDS[role] } = candidate;
    if (passes(candidate, scoreOf(candidate))) findings.push({ kind, start, end });
  }
  return joined(findings);
}

function replace(text: string, secrets: Span[]): string {
  const marked = secrets.map(
    ({ start }, at) => text.slice(secrets[at - 1]?.end ?? 0, start) + MARK,
  );
  return marked.join('') + text.slice(secrets.at(-1)?.end ?? 0);
}

/** What a part of a text reads once the text is redacted, and where it then starts. */
export function redactPart(text: string, part: Span): { text: string; start: number } {
  const secrets = secretsIn(text);
  const cut = secrets.filter((secret) => overlaps(secret, part));
  const from = Math.min(part.start, cut[0]?.start ?? Infinity);
  const to = Math.max(part.end, cut.at(-1)?.end ?? 0);
  const upTo = (place: number): string =>
    replace(
      text.slice(0, place),
      secrets.filter(({ end }) => end <= place),
    );
  const start = upTo(from).length;
  return { text: upTo(to).slice(start), start };
}

/** Given an object as it was written, the fields that take the place of its redacted ones. */
type Override = (given: Record<string, unknown>) => object;

/** Replaces secrets, and remembers which kinds it met. */
export class Redactor {
  readonly kinds = new Set<string>();

  text(text: string): string {
    const secrets = secretsIn(text);
    for (const { kind } of secrets) this.kinds.add(kind);
    return replace(text, secrets);
  }

  /** A project's name is checked, and stays as it is whatever it looks like. */
  draft({ project, content, tags, metadata }: Draft): Draft {
    return { project, ...this.value({ content, tags, metadata }) };
  }

  /** Redacts every string in a JSON value, keys included, and values under keys like `password`. */
  value<T>(value: T, override?: Override): T {
    return this.#walk(value, '', override) as T;
  }

  #walk(value: unknown, key: string, override?: Override): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#walk(item, key, override));
    if (typeof value === 'object' && value !== null) {
      const given = value as Record<string, unknown>;
      // `{password: {value}}`, and a merge's `{key: 'password', before, after}`.
      const owner = typeof given.key === 'string' ? given.key : key;
      const fields = Object.entries(given).map(([name, inner]) => [
        this.text(name),
        this.#walk(inner, ['value', 'before', 'after'].includes(name) ? owner : name, override),
      ]);
      return { ...Object.fromEntries(fields), ...override?.(given) };
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const role = roleOfVariable(key);
    // A bare `key` is most often a map's, and Memora's own `document_key` names a document.
    const isOwn = key === 'key' || key === 'document_key';
    if (role && !isOwn && isSecret(String(value), role, 'assigned')) {
      this.kinds.add(KINDS[role]);
      return MARK;
    }
    return typeof value === 'string' ? this.text(value) : value;
  }
}

type Draft = {
  project: string;
  content: string;
  tags: string[];
  metadata: Record<string, unknown>;
};
