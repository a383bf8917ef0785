import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { codexDialect } from './dialects';
import { ownHooks, planHooks } from './hooks';
import { JsonFile } from './json-file';
import type { Client } from './plan';
import { findProgram } from './programs';
import { planRecord } from './record';
import { planServer, serverPrograms, type Registry } from './server';
import { planSnippet } from './snippet';
import { tomlRegistry } from './toml-registry';

/** Codex gives a server only a few variables, and a hub has those of whoever started it. */
const FORWARDED = [
  ...['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  'NODE_EXTRA_CA_CERTS',
];

const TRUST =
  'Codex skips a new or changed hook until you trust it. Start codex, type /hooks, and trust those that run `memora.js hook`.';

/** Codex knows a hook by its place in the file. */
const TRUST_AGAIN =
  'Your other hooks may have moved up in the file. Check in Codex’s /hooks that they are still trusted.';

export const codexFolder = (): string =>
  resolve(process.env.CODEX_HOME || join(homedir(), '.codex'));

const readHooks = (): JsonFile => new JsonFile(join(codexFolder(), 'hooks.json'), true);
const registry = (): Registry => tomlRegistry(join(codexFolder(), 'config.toml'));

export const codex: Client = {
  title: 'Codex',
  isInstalled: () => existsSync(codexFolder()) || findProgram('codex') !== undefined,
  programs: () => [
    ...serverPrograms(registry()),
    ...ownHooks(readHooks(), codexDialect()).map(({ program }) => program),
  ],
  plan(request) {
    const folder = codexFolder();
    const record = planRecord(folder, request);
    const file = readHooks();
    const hooks = planHooks(file, codexDialect(), request.launch, record.features);
    const trust =
      record.features.length > 0 ? TRUST : file.get(['hooks']) ? TRUST_AGAIN : undefined;
    const steps = [
      ...planServer(registry(), request, {
        defaults: { MEMORA_TOOLS: 'core' },
        forwarded: FORWARDED,
      }),
      ...hooks,
      ...planSnippet(join(folder, 'AGENTS.md'), request.remove),
      ...record.steps,
    ];
    const notes = [
      ...record.notes,
      !request.remove &&
        existsSync(join(folder, 'AGENTS.override.md')) &&
        'Codex reads your AGENTS.override.md in place of AGENTS.md. Copy the snippet there.',
    ];
    return {
      steps,
      notes: notes.filter((note) => note !== false),
      next: hooks.length > 0 ? trust : undefined,
    };
  },
};
