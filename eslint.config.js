import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Keywords in capitals, as the store writes them, and what else only SQL has. */
const SQL = String.raw`/\b(SELECT|INSERT INTO|DELETE FROM|UPDATE \w+ SET|WHERE|ORDER BY|LIMIT|PRAGMA|IS (NOT )?NULL|json_each)\b|->>/`;

export default defineConfig(
  { ignores: ['dist', '.svelte-kit', 'test-results', 'training/.venv'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node, __BUILD_ID__: 'readonly' } },
  },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: ts.parser } },
    // The app is always served from the root of its origin.
    rules: { 'svelte/no-navigation-without-resolve': 'off' },
  },
  {
    files: ['{src,bridge,scripts,bench,training}/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['src/lib/{shared,text,model,store,search,judge,features,api}/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: ['node:*', 'svelte*', '$app/*', '$lib/*'],
        },
      ],
      'no-restricted-globals': [
        'error',
        'window',
        'document',
        'navigator',
        'fetch',
        'process',
        'crypto',
      ],
    },
  },
  // `.dependency-cruiser.js` checks the imports between layers. These are what it cannot see.
  {
    files: ['src/**'],
    ignores: ['src/lib/store/**', 'src/lib/runtime/engine/open-database.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: `Literal[value=${SQL}], TemplateElement[value.raw=${SQL}]`,
          message: 'SQL belongs in src/lib/store. Add a condition, an order or a query there.',
        },
      ],
      'no-restricted-properties': [
        'error',
        ...['db', 'sql', 'tables'].map((property) => ({
          property,
          message: 'Only the store uses it.',
        })),
      ],
    },
  },
  {
    // A handler reads its arguments, calls a feature and shapes the result.
    files: ['src/lib/api/**'],
    ignores: ['src/lib/api/{arguments,memora}.ts'],
    rules: { 'max-lines-per-function': ['error', 20], 'max-statements': ['error', 7] },
  },
  {
    files: ['tests/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', 'no-empty-pattern': 'off' },
  },
);
