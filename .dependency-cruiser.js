/** The layers of `src/lib`. Each imports only those before it. See docs/architecture.md. */
const LAYERS = [
  'shared',
  'text',
  'model',
  'store',
  'search',
  'judge',
  'features',
  'api',
  'protocol',
  'runtime',
  'ui',
];

const within = (...layers) => `^src/lib/(${layers.join('|')})/`;

const rules = [
  // A component may show itself, as a tree does its branches.
  { name: 'no-cycle', from: { pathNot: '/Tree\\.svelte$' }, to: { circular: true } },
  {
    name: 'no-cycle-between-features',
    scope: 'folder',
    from: { path: '^src/lib/features/[^/]+$' },
    to: { circular: true },
  },
  ...LAYERS.map((layer, index) => ({
    name: `${layer}-imports-only-earlier-layers`,
    from: { path: within(layer) },
    to: { path: '^(src|bridge)/', pathNot: within(...LAYERS.slice(0, index + 1)) },
  })),
  {
    name: 'bridge-imports-only-protocol-and-shared',
    from: { path: '^bridge/' },
    to: { path: '^src/', pathNot: within('protocol', 'shared') },
  },
  // Otherwise memory logic would reach the bridge through it.
  {
    name: 'protocol-takes-only-types-from-the-engine',
    from: { path: within('protocol') },
    to: { path: '^src/', pathNot: within('protocol', 'shared'), dependencyTypesNot: ['type-only'] },
  },
  {
    name: 'every-file-in-a-layer',
    from: {},
    to: { path: '^src/lib/', pathNot: within(...LAYERS) },
  },
  {
    name: 'database-only-in-the-store',
    from: {
      pathNot: [within('store'), '^src/lib/runtime/engine/(open-database|sqlite-shortcuts)\\.ts$'],
    },
    to: { path: ['^src/lib/store/(db/|state/tables)', '@sqlite\\.org/'] },
  },
];

export default {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    // A type that is imported counts as much as a value.
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'default'] },
  },
};
