import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { claudeDialect } from './dialects';
import { ownHooks, planHooks } from './hooks';
import { JsonFile } from './json-file';
import type { Client } from './plan';
import { findProgram } from './programs';
import { planRecord } from './record';
import { jsonRegistry, planServer, serverPrograms, type Registry } from './server';

export const claudeFolder = (): string =>
  resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));

const readSettings = (): JsonFile => new JsonFile(join(claudeFolder(), 'settings.json'));
const registry = (): Registry =>
  jsonRegistry(join(process.env.CLAUDE_CONFIG_DIR ? claudeFolder() : homedir(), '.claude.json'));

export const claude: Client = {
  title: 'Claude Code',
  isInstalled: () => existsSync(claudeFolder()) || findProgram('claude') !== undefined,
  programs: () => [
    ...serverPrograms(registry()),
    ...ownHooks(readSettings(), claudeDialect()).map(({ program }) => program),
  ],
  plan(request) {
    const { launch, remove } = request;
    const settings = readSettings();
    const record = planRecord(claudeFolder(), request);
    const plugins = (settings.get(['enabledPlugins'], 'object') ?? {}) as Record<string, unknown>;
    const plugin = plugins['memora@memora-pwa'] === true;

    const steps = [
      ...planServer(
        registry(),
        { ...request, remove: remove || plugin },
        {
          // Claude Code loads a tool's description only when it needs the tool.
          defaults: { MEMORA_TOOLS: 'all' },
          cli: { program: findProgram('claude'), scope: ['--scope', 'user'] },
        },
      ),
      ...planHooks(settings, claudeDialect(), launch, plugin ? [] : record.features),
      ...record.steps,
    ];
    const notes = [
      ...record.notes,
      plugin && !remove && 'The Memora plugin is enabled, and brings the server and the hooks.',
      plugin && remove && 'The plugin stays. To remove it: claude plugin uninstall memora',
      !remove &&
        settings.get(['disableAllHooks']) === true &&
        'No hook runs while your settings have disableAllHooks.',
    ];
    return { steps, notes: notes.filter((note) => note !== false) };
  },
};
