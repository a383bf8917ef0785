import { join } from 'node:path';
import type { Env } from '../../bench/home';
import { expect, test as base } from '../support/fixtures';
import { User } from '../support/user';
import { CLIENTS_DIR } from './install';
import { ScriptedModel } from './model';

export { expect };

export const FACT = 'Invoices are rendered with Typst, because LaTeX took nine seconds for each.';

interface Fixtures {
  model: ScriptedModel;
  user: User;
  /** Runs a client without any of Memora's variables, and gives its output. It must succeed. */
  client: (name: 'claude' | 'codex', args: string[], env?: Env) => Promise<string>;
}

export const test = base.extend<Fixtures>({
  model: async ({}, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    model.close();
  },

  user: async ({ home, model }, use) => {
    const user = new User(home);
    for (const name of ['claude', 'codex'])
      user.install(name, join(CLIENTS_DIR, 'node_modules/.bin', name));
    Object.assign(user.env, {
      // The suite's clients come first. The rest is for the shell and the browser's start script.
      PATH: `${user.bin}:/usr/bin:/bin`,
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'scripted',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_TELEMETRY: '1',
    });
    // `claude mcp list` tries the servers only in a folder that its user has accepted.
    user.write('.claude.json', { projects: { [user.project]: { hasTrustDialogAccepted: true } } });
    user.write(
      '.codex/config.toml',
      `# The user's own settings
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics.enabled = false
feedback.enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
unbounded_connection_retries = false

[model_providers.scripted]
name = "Scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
`,
    );
    await use(user);
  },

  client: async ({ user }, use) => {
    const unset = Object.keys(user.env).filter((name) => name.startsWith('MEMORA_'));
    const bare = Object.fromEntries(unset.map((name) => [name, undefined]));
    await use(async (name, args, env) => {
      const { code, stdout, stderr } = await user.run([join(user.bin, name), ...args], {
        ...bare,
        ...env,
      });
      expect(code, stdout + stderr).toBe(0);
      return stdout;
    });
  },
});
