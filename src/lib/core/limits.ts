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
  callBytes: 16 * 1024 * 1024,
  resultTokens: 8_000,
} as const;
