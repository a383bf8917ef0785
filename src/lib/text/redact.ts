/** Replaces secrets in text. Every finder runs in linear time, since texts are long and untrusted. */
import { findInCommands } from './secrets/commands';
import { MARK, type Finding } from './secrets/finding';
import { findFormats } from './secrets/formats';
import { findNamed } from './secrets/named';
import { isSecret, KINDS, roleOfVariable } from './secrets/names';
import { findKnownTokens } from './secrets/secretlint';
import { findInSpelledRows, findInTables } from './secrets/tables';

/** Where several find one secret, the first names its kind. */
const FINDERS: ((text: string) => Iterable<Finding>)[] = [
  findKnownTokens,
  findFormats,
  findInTables,
  findInSpelledRows,
  findNamed,
  findInCommands,
];

/** Replaces secrets, and remembers which kinds it met. */
export class Redactor {
  readonly kinds = new Set<string>();

  text(text: string): string {
    const findings = FINDERS.flatMap((find) => [...find(text)]).sort((a, b) => a.start - b.start);
    let redacted = '';
    let done = 0;
    for (const { kind, start, end } of findings) {
      if (start >= done) {
        redacted += text.slice(done, start) + MARK;
        this.kinds.add(kind);
      }
      done = Math.max(done, end);
    }
    return redacted + text.slice(done);
  }

  /** A project's name is checked, and stays as it is whatever it looks like. */
  draft({ project, content, tags, metadata }: Draft): Draft {
    return { project, ...this.value({ content, tags, metadata }) };
  }

  /** Redacts every string in a JSON value, keys included, and values under keys like `password`. */
  value<T>(value: T): T {
    return this.#walk(value, '') as T;
  }

  #walk(value: unknown, key: string): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#walk(item, key));
    if (typeof value === 'object' && value !== null) {
      return Object.fromEntries(
        Object.entries(value).map(([name, inner]) => [
          this.text(name),
          this.#walk(inner, name === 'value' ? key : name),
        ]),
      );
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
