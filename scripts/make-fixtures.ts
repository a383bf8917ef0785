/** Vite runs the maker, since both builds import a `.wat` file. */
import { runnerImport } from 'vite';
import { wat } from './wat-plugin';

await runnerImport('./tests/format-1/make.ts', { plugins: [wat()] });
