import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseObject } from '../../src/lib/protocol/handshake';
import { parseFeatures } from '../hook/features';
import { planHooks, variableFor } from './claude-hooks';
import { JsonFile } from './json-file';
import type { Launch } from './launch';
import type { Client } from './plan';
import { findProgram } from './programs';
import { jsonRegistry, planServer } from './server';
import { UserFile } from './user-file';

/** Keeps the choice of hooks, and tells `plugin/launch.mjs` which installation to run. */
const RECORD = { file: 'memora.json', version: 1 };

export const claudeFolder = (): string =>
  resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));

export const claude: Client = {
  title: 'Claude Code',
  isInstalled: () => existsSync(claudeFolder()) || findProgram('claude') !== undefined,
  plan(request) {
    const { launch, remove } = request;
    const settings = new JsonFile(join(claudeFolder(), 'settings.json'));
    const record = new UserFile(join(claudeFolder(), RECORD.file));
    const recorded = parseObject(record.text) as Partial<Launch> | undefined;
    const features = request.hooks ?? parseFeatures(recorded?.env?.MEMORA_HOOKS, 'MEMORA_HOOKS');

    const plugins = (settings.get(['enabledPlugins'], 'object') ?? {}) as Record<string, unknown>;
    const plugin = plugins['memora@memora-pwa'] === true;
    const direct = !remove && !plugin;
    const registry = jsonRegistry(
      join(process.env.CLAUDE_CONFIG_DIR ? claudeFolder() : homedir(), '.claude.json'),
    );
    const target = {
      version: RECORD.version,
      entry: launch.entry,
      env: { ...launch.env, ...variableFor(features) },
    };

    const steps = [
      ...planServer(
        registry,
        { ...request, remove: !direct },
        {
          // Claude Code loads a tool's description only when it needs the tool.
          defaults: { MEMORA_TOOLS: 'all' },
          cli: { program: findProgram('claude'), scope: ['--scope', 'user'] },
        },
      ),
      ...planHooks(settings, launch, direct ? features : []),
      ...(!remove
        ? record.change(`${JSON.stringify(target, null, 2)}\n`, 'Record this installation')
        : record.change('', 'Remove the record')),
    ];
    const notes = [
      plugin && !remove && 'The Memora plugin is enabled, and brings the server and the hooks.',
      plugin && remove && 'The plugin stays. To remove it: claude plugin uninstall memora',
      !remove &&
        settings.get(['disableAllHooks']) === true &&
        'No hook runs while your settings have disableAllHooks.',
    ];
    return { steps, notes: notes.filter((note) => note !== false) };
  },
};
