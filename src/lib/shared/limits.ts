import { invalid } from './errors';

/** The stated limits. `docs/tools.md` lists them from here. */
export const LIMITS = {
  contentChars: 50_000,
  factsPerCall: 100,
  entriesPerBatch: 1_000,
  queryChars: 10_000,
  tagsPerMemory: 100,
  tagChars: 100,
  metadataChars: 50_000,
  metadataDepth: 20,
  documentChars: 2_000_000,
  documentDepth: 100,
  documentFragments: 10_000,
  imageBytes: 10 * 1024 * 1024,
  imagesPerMemory: 100,
  recordsPerImport: 10_000,
  importBytes: 500 * 1024 * 1024,
  callBytes: 16 * 1024 * 1024,
  resultTokens: 8_000,
  /** The memories that one mark of a record names, such as `contradicted_by`. */
  namedPerMark: 20,
  /** In an agent's result: the links and mentions beside a record, and the ids that a delete names. */
  linksPerRecord: 100,
  idsPerWrite: 1_000,
} as const;

export function checkImportSize(bytes: number): void {
  if (bytes <= LIMITS.importBytes) return;
  const limit = LIMITS.importBytes / 2 ** 20;
  throw invalid('files', `one import may hold at most ${limit} MB. Import fewer files at a time.`);
}
