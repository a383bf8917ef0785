import type { Plugin } from 'vite';

const EMPTY = '\0secretlint-without-node';

/** secretlint's preset imports Node's modules for its one rule that reads files, which is not used. */
export function secretlintWithoutNode(): Plugin {
  return {
    name: 'secretlint-without-node',
    enforce: 'pre',
    resolveId: (id, importer) =>
      id.startsWith('node:') && importer?.includes('@secretlint') ? EMPTY : undefined,
    load: (id) => (id === EMPTY ? 'export default {};' : undefined),
  };
}
