import { invalid } from '../shared/errors';
import { LIMITS } from '../shared/limits';
import { typedKind, type NoteKind } from './kinds';
import type { Metadata } from './payloads';
import { isRecord } from '../shared/json';

/** The segments of a hierarchy given as a list or as `{path}`; undefined for anything else. */
export function hierarchyPath(value: unknown): string[] | undefined {
  const path: unknown = isRecord(value) ? value.path : value;
  if (!Array.isArray(path) || !path.every((segment) => typeof segment === 'string'))
    return undefined;
  return path.map((segment) => segment.trim()).filter(Boolean);
}

/** Checks metadata and brings its well-known keys into their stored form. */
export function normaliseMetadata(given: Metadata, argument = 'metadata'): Metadata {
  if (isDeeperThan(given, LIMITS.metadataDepth)) {
    throw invalid(
      argument,
      `is nested more than ${LIMITS.metadataDepth} levels deep. Flatten it.`,
    ).plainly('Its properties are nested too deeply.');
  }
  if (JSON.stringify(given).length > LIMITS.metadataChars) {
    throw invalid(
      argument,
      `is over ${LIMITS.metadataChars} characters as JSON. Shorten it.`,
    ).plainly('Its properties would be too long.');
  }
  const metadata = { ...given };
  const path =
    metadata.hierarchy == null
      ? hierarchyPath([metadata.section, metadata.subsection].filter(Boolean))
      : hierarchyPath(metadata.hierarchy);
  if (!path && metadata.hierarchy != null) {
    throw invalid(`${argument}.hierarchy`, 'must be a list of strings, or {path: [...]}.').plainly(
      'Its place in the hierarchy is not a list of names.',
    );
  }
  if (path?.length) {
    delete metadata.subsection;
    Object.assign(
      metadata,
      { hierarchy: { path }, section: path[0] },
      path[1] && { subsection: path[1] },
    );
  }
  if (Array.isArray(metadata.tasks)) {
    metadata.tasks = metadata.tasks.map((task: unknown) =>
      typeof task === 'string' ? { title: task, done: false } : task,
    );
  }
  return metadata;
}

/** A shallow patch, in which null deletes a key. */
export function patchMetadata(held: Metadata, patch: Metadata): Metadata {
  const merged = { ...held, ...patch };
  // Either spelling of the hierarchy replaces the other.
  if ('hierarchy' in patch) {
    if (!('section' in patch)) merged.section = null;
    if (!('subsection' in patch)) merged.subsection = null;
  } else if ('section' in patch || 'subsection' in patch) {
    merged.hierarchy = null;
  }
  return normaliseMetadata(
    Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null)),
  );
}

/** A kind that is given is kept as `metadata.kind`. `given` is the metadata that came with it. */
export function withGivenKind(metadata: Metadata, kind?: NoteKind, given = metadata): Metadata {
  if (!kind) return metadata;
  const typed = typedKind(metadata);
  if (typed !== 'fact')
    throw invalid('kind', `is for notes, and this is a ${typed}. Leave it out.`).plainly(
      'Only a note has a kind.',
    );
  if ((given.kind ?? kind) !== kind)
    throw invalid('kind', 'differs from metadata.kind. Give only one of the two.');
  return { ...metadata, kind };
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(inner, depth - 1));
}
