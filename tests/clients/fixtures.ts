import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Env } from '../../bench/home';
import { expect, test as base } from '../support/fixtures';
import { git, write } from '../support/git';
import { User } from '../support/user';
import { CLIENTS_DIR } from './install';
import { ScriptedModel } from './model';

export { expect };

export const FACT = 'Invoices are rendered with Typst, because LaTeX took nine seconds for each.';

export const REASON = 'it tripled the load on the database';
export const REJECTION = `We rejected polling the orders table for order updates, because ${REASON}.`;
export const PLAN = 'Poll the orders table for order updates every second.';
export const EDIT =
  '// Poll the orders table for order updates every second.\nsetInterval(pollOrders, 1000);';
export const CAUSE = 'the exporter’s folder must be made with make prepare first';
export const FAILURE = {
  command: 'ls exporter_spool_v2',
  note: `"ls: cannot access 'exporter_spool_v2': No such file or directory" came up because ${CAUSE}.`,
};
export const ON_FILE = 'src/tax.ts rounds half to even, as the auditors asked.';
export const BRIEFING = '<memora-briefing>';
export const REMINDER = 'has saved none of it';
export const SUGGESTED = 'Each line quotes a passage';
export const SENT_BACK = 'the second try passes';

/** Makes the project a repository, and stores notes from it. The agent stays, so that the models are warm. */
export async function remember(user: User, ...notes: string[]) {
  write(user.project, { 'src/tax.ts': 'export const rate = 19;\n' });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'first']])
    git(user.project, ...args);
  const agent = await user.home.agent({ MEMORA_PROJECT: '' }, user.project);
  for (const content of notes) await agent.call('memory_create', { content });
  await agent.settle();
  return agent;
}

const withoutMemora = (env: Env) =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('MEMORA_')));

/** Talks to a client in lines of JSON, as its own interface does, until `reply` gives false. */
export async function converse(
  user: User,
  [name, ...args]: string[],
  first: object,
  reply: (message: any, send: (message: object) => void) => unknown,
) {
  const options = { env: withoutMemora(user.env), cwd: user.project };
  const child = spawn(join(user.bin, name!), args, {
    ...options,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const send = (message: object) => void child.stdin.write(`${JSON.stringify(message)}\n`);
  send(first);
  try {
    for await (const line of createInterface(child.stdout))
      if (reply(JSON.parse(line), send) === false) child.stdin.end();
  } finally {
    child.kill();
  }
}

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

/** The client's own transcripts must give the correction, and nothing of an unknown shape. */
export async function expectLearnt(user: User, prompt: (text: string) => Promise<unknown>) {
  const correction = "no, we don't mock the database here";
  await prompt(correction);
  const learn = [process.execPath, user.home.entry, 'learn', '--transcripts', '--json'];
  expect(JSON.parse((await user.run(learn)).stdout)).toMatchObject({
    passages: [{ kind: 'correction', text: correction }],
    transcripts: { conversations: 1, unknown: 0, broken: 0 },
  });
}
