/**
 * Writes a version of a document. A long one takes many transactions, with other calls between them.
 * Fragments stay hidden until their root exists (see `state/document-parts.ts`), and the root comes
 * in the last transaction, so the version appears at once or not at all.
 */
import { invalid, MemoraError } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { Draft, Metadata } from '../../model/payloads';
import type { Transaction } from '../../store/log/transaction';
import { Mutex } from '../../shared/mutex';
import { inProject } from '../../store/queries/conditions';
import type { Version } from '../../store/rows';
import type { Call } from '../call';
import { pause } from '../../shared/pause';
import { normaliseMetadata } from '../../model/metadata';
import type { Store } from '../../store/store';
import { digest } from '../../shared/digest';
import { Redactor } from '../../text/redact';
import { cutDocument, type Fragment } from './fragments';
import { DOCUMENT_FRAGMENT, DOCUMENT_ROOT } from '../../model/documents';
import type { NodeKind } from './parts';
import { noteUnfinished } from './unfinished';

export interface DocumentOptions {
  key: string;
  /** By default, and when this one is taken, the next. */
  version?: number;
  /** Store nothing if the newest version has the same text. */
  skipUnchanged?: boolean;
}

export interface StoredDocument {
  document_key: string;
  version: number;
  root_id: number;
  fragment_count: number;
  node_map: Partial<Record<NodeKind, number[]>>;
  unchanged?: true;
  warnings?: { secrets_redacted: string[] };
  warning?: string;
}

/** What every step of one call must agree on, even across a retry on another engine. */
interface Identity {
  root: string;
  version: number;
}

/** The metadata of a root that is not the caller's to give. */
export const OWN_KEYS = [
  'type',
  'document_key',
  'document_version',
  'document_title',
  'fragment_count',
];

const FRAGMENTS_PER_STEP = 40;
/** The caller's tags and metadata are copied to every fragment. */
const COPIED_CHARS = 20_000_000;

const writers = new WeakMap<Store['log'], Mutex>();

/** Takes the call's numbered steps and its final write, so a call stores one document. */
export async function storeDocument(
  call: Call,
  draft: Draft,
  options: DocumentOptions,
): Promise<StoredDocument> {
  const { store } = call;
  const { key } = options;
  if (new Redactor().text(key) !== key)
    throw invalid('document_key', 'looks like it holds a secret. Choose another.').plainly(
      'The document’s name looks like it holds a secret. Rename it.',
    );
  const cut = cutDocument(draft.content, key);
  if (JSON.stringify([draft.tags, draft.metadata]).length * cut.fragments.length > COPIED_CHARS) {
    throw invalid(
      'metadata',
      `is too long to copy to ${cut.fragments.length} fragments. Shorten it.`,
    ).plainly('The document’s properties are too long. Shorten them.');
  }
  if (!writers.has(store.log)) writers.set(store.log, new Mutex());

  // One at a time, so that two agents storing one key get two version numbers.
  return writers.get(store.log)!.run(async () => {
    const held = (): Version[] => store.documents.versions(key, inProject(draft.project));
    const newest = held().findLast(({ trashed }) => !trashed);
    if (options.skipUnchanged && newest && store.present.byUid(newest.uid)!.content === cut.text) {
      const unstored = lacking(store.present.byUid(newest.uid)!, draft, options.version);
      return {
        ...summary(store, key, newest.uid, newest.version),
        unchanged: true,
        ...(unstored.length > 0 && {
          warning: `${unstored.join(' and ')} had no effect: the text is unchanged, so skip_unchanged stored nothing.`,
        }),
      };
    }

    const identify = (tx: Transaction): Identity => ({
      root: tx.newUid(),
      version: nextVersion(held(), options.version),
    });
    const writer = new VersionWriter(draft, key, cut.fragments);
    const early = cut.fragments.length > FRAGMENTS_PER_STEP;
    const identity = early ? await writeEarly(call, writer, identify) : undefined;

    return call.write((tx) => {
      const earlier = held();
      const own = identity ?? identify(tx);
      writer.writeRoot(tx, own, cut.text, cut.title);
      if (!early) writer.writeFragments(tx, own, 0);
      // A version in the trash too, or restoring it would make two of them current.
      for (const { uid } of earlier) {
        if (store.present.chains.newer(uid).length === 0) tx.connect(own.root, uid, 'supersedes');
      }

      const secrets = [...new Set([...cut.secrets, ...tx.redactor.kinds])];
      const warning = [
        (options.version ?? own.version) !== own.version &&
          `Version ${options.version} is not above the newest one, so this is version ${own.version}.`,
        cut.crowded &&
          `It has over ${LIMITS.documentFragments} rows, items and sections, so neighbours share section chunks.`,
      ].filter(Boolean);
      return {
        ...summary(store, key, own.root, own.version),
        ...(secrets.length > 0 && { warnings: { secrets_redacted: secrets } }),
        ...(warning.length > 0 && { warning: warning.join(' ') }),
      };
    });
  });
}

/** The arguments that ask for something which a stored root does not have. */
function lacking(root: Draft, { tags, metadata }: Draft, version?: number): string[] {
  const differs = (key: string): boolean =>
    JSON.stringify(metadata[key]) !== JSON.stringify(root.metadata[key]);
  return Object.entries({
    tags: tags.some((tag) => !root.tags.includes(tag)),
    metadata: Object.keys(metadata).some(differs),
    version: version !== undefined && version !== root.metadata.document_version,
  }).flatMap(([name, lacks]) => (lacks ? [name] : []));
}

function nextVersion(held: Version[], asked: number | undefined): number {
  const newestLive = held.findLast(({ trashed }) => !trashed)?.version ?? 0;
  return asked !== undefined && asked > newestLive ? asked : (held.at(-1)?.version ?? 0) + 1;
}

async function writeEarly(
  call: Call,
  writer: VersionWriter,
  identify: (tx: Transaction) => Identity,
): Promise<Identity> {
  const earlier = call.written<Identity>(0);
  const identity = earlier ? earlier.reply : call.write(identify, 0);
  if (!identity) {
    throw new MemoraError('interrupted', 'Storing the document was interrupted. Store it again.');
  }
  noteUnfinished(call.store, identity.root);
  const total = writer.fragments.length;
  for (let from = 0, step = 1; from < total; from += FRAGMENTS_PER_STEP, step += 1) {
    if (!call.written(step)) call.write((tx) => writer.writeFragments(tx, identity, from), step);
    call.progress(Math.min(total, from + FRAGMENTS_PER_STEP), total);
    await pause();
  }
  return identity;
}

class VersionWriter {
  /** The index of the reference that gives each URL. */
  readonly #references = new Map<string, number>();

  constructor(
    private readonly draft: Draft,
    private readonly key: string,
    readonly fragments: Fragment[],
  ) {
    fragments.forEach(({ metadata }, index) => {
      for (const url of (metadata.source_urls ?? []) as string[]) this.#references.set(url, index);
    });
  }

  writeRoot(tx: Transaction, { root, version }: Identity, text: string, title?: string): void {
    const own = {
      type: DOCUMENT_ROOT,
      document_title: title,
      fragment_count: this.fragments.length,
    };
    tx.create(this.#draft(text, version, own), { uid: root });
  }

  /** Links lead one way only: a root with thousands would be refolded for each of them. */
  writeFragments(tx: Transaction, { root, version }: Identity, from: number): void {
    const uidAt = (index: number): string => digest(`${root}\n${index}`);
    const some = this.fragments.slice(from, from + FRAGMENTS_PER_STEP);
    for (const [place, { kind, content, metadata }] of some.entries()) {
      const uid = uidAt(from + place);
      tx.setLink(uid, root, 'extends');
      for (const url of (kind === 'claim' && content.match(/https?:\/\/[^\s<>()]+/g)) || []) {
        const index = this.#references.get(url) ?? this.#references.get(url.slice(0, -1));
        if (index !== undefined) tx.setLink(uid, uidAt(index), 'references');
      }
      const own = { type: DOCUMENT_FRAGMENT, node_kind: kind, ordinal: from + place + 1 };
      tx.create(this.#draft(content, version, { ...metadata, ...own }), { uid });
    }
  }

  #draft(content: string, version: number, own: Metadata): Draft {
    const { draft, key } = this;
    const metadata = normaliseMetadata({
      hierarchy: key.split('/'),
      ...draft.metadata,
      ...own,
      document_key: key,
      document_version: version,
    });
    return { ...draft, content, metadata };
  }
}

function summary(store: Store, key: string, root: string, version: number): StoredDocument {
  const nodeMap = store.documents.fragmentsByKind(root);
  return {
    document_key: key,
    version,
    root_id: store.present.numberOf(root)!,
    fragment_count: Object.values(nodeMap).flat().length,
    node_map: nodeMap,
  };
}
