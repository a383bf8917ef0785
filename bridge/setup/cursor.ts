import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Client } from './plan';
import { findProgram } from './programs';
import { jsonRegistry, planServer, serverPrograms, type Registry } from './server';

const folder = (): string => join(homedir(), '.cursor');
const registry = (): Registry => jsonRegistry(join(folder(), 'mcp.json'));

export const cursor: Client = {
  title: 'Cursor',
  isInstalled: () => existsSync(folder()) || findProgram('cursor') !== undefined,
  programs: () => serverPrograms(registry()),
  plan: (request) => ({
    steps: planServer(registry(), request, {
      // Cursor caps the number of tools, and does not start a global server in the open folder.
      defaults: { MEMORA_TOOLS: 'core', MEMORA_PROJECT_DIR: '${workspaceFolder}' },
    }),
  }),
};
