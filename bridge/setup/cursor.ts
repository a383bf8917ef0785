import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Client } from './plan';
import { findProgram } from './programs';
import { jsonRegistry, planServer } from './server';

const folder = (): string => join(homedir(), '.cursor');

export const cursor: Client = {
  title: 'Cursor',
  isInstalled: () => existsSync(folder()) || findProgram('cursor') !== undefined,
  plan: (request) => ({
    steps: planServer(jsonRegistry(join(folder(), 'mcp.json')), request, {
      // Cursor caps the number of tools, and does not start a global server in the open folder.
      defaults: { MEMORA_TOOLS: 'core', MEMORA_PROJECT_DIR: '${workspaceFolder}' },
    }),
  }),
};
