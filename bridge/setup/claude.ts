import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseObject } from '../../src/lib/protocol/handshake';
import { parseFeatures } from '../hook/features';
import { chosenFeatures, planHooks, variableFor } from './claude-hooks';
import { JsonFile } from './json-file';
import type { Launch } from './launch';
import type { Client } from './plan';
import { findProgram } from './programs';
import { jsonRegistry, planServer } from './server';
import { UserFile } from './user-file';

/** Tells `plugin/launch.mjs` which installation to run, and with which variables. */
const POINTER = { file: 'memora-plugin.json', version: 1 };

export const claudeFolder = (): string =>
  resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));

export const claude: Client = {
  title: 'Claude Code',
  isInstalled: () => existsSync(claudeFolder()) || findProgram('claude') !== undefined,
  plan(request) {
    const { launch, remove } = request;
    const settings = new JsonFile(join(claudeFolder(), 'settings.json'));
    const pointer = new UserFile(join(claudeFolder(), POINTER.file));
    const pointed = parseObject(pointer.text) as Partial<Launch> | undefined;
    const features =
      request.hooks ??
      chosenFeatures(settings) ??
      parseFeatures(pointed?.env?.MEMORA_HOOKS, 'MEMORA_HOOKS');

    const plugins = (settings.get(['enabledPlugins'], 'object') ?? {}) as Record<string, unknown>;
    const plugin = plugins['memora@memora-pwa'] === true;
    const direct = !remove && !plugin;
    const registry = jsonRegistry(
      join(process.env.CLAUDE_CONFIG_DIR ? claudeFolder() : homedir(), '.claude.json'),
    );
    const target = {
      version: POINTER.version,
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
      ...(plugin && !remove
        ? pointer.change(`${JSON.stringify(target, null, 2)}\n`, 'Point the plugin at this Memora')
        : pointer.change('', 'Remove the plugin’s pointer')),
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
