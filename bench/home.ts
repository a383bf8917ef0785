/** A scratch home with its own port, and real agents in it. For tests, evaluations and benchmarks. */
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { readConfig } from '../bridge/config';
import { MemoraError, type Failure } from '../src/lib/shared/errors';
import type { ArgumentsOf, OperationName, ResultOf } from '../src/lib/api';
import type { HubStatus } from '../src/lib/protocol/messages';

export type Env = Record<string, string | undefined>;

const CALL_MS = 20 * 60_000;

export function freePort(): Promise<number> {
  return new Promise((found) => {
    const server = createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address() as AddressInfo;
      server.close(() => found(port));
    });
  });
}

/** A real MCP client on a `memora mcp` process of its own. */
export class Agent {
  constructor(
    readonly client: Client,
    readonly pid: number,
  ) {}

  /** Throws a `MemoraError` if the tool reports one. */
  async call<Name extends OperationName>(
    name: Name,
    args: ArgumentsOf<Name>,
    options: RequestOptions = {},
  ): Promise<ResultOf<Name>> {
    const reply = await this.client.callTool({ name, arguments: args }, undefined, {
      timeout: CALL_MS,
      ...options,
    });
    const body: unknown = JSON.parse((reply.content as [{ text: string }])[0].text);
    if (reply.isError) throw MemoraError.from(body as Failure);
    return body as ResultOf<Name>;
  }

  /** Waits until the models are there and nothing is pending. */
  async settle(): Promise<void> {
    for (let least = Infinity, deadline = 0; ;) {
      const { ready, pending, models } = await this.call('memory_stats', {});
      if (ready && pending === 0) return;
      if (pending < least) [least, deadline] = [pending, Date.now() + CALL_MS];
      if (Date.now() > deadline)
        throw new Error(`Still not ready: ${JSON.stringify({ pending, models })}`);
      // Asking often would slow a large backlog down.
      await sleep(Math.max(250, 2 * pending));
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

export class Home {
  /** Holds the home, and is free for other scratch files. */
  readonly root = mkdtempSync(join(tmpdir(), 'memora-'));
  readonly dir = join(this.root, 'home');
  readonly env: Env;
  /** The command's script. */
  entry = resolve('dist/bridge/memora.js');

  readonly #agents: Agent[] = [];

  private constructor(
    readonly port: number,
    env: Env,
  ) {
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(MEMORA_(?!BROWSER)|CLAUDE_|CODEX_)/.test(name),
    );
    this.env = {
      ...Object.fromEntries(inherited),
      MEMORA_HOME: this.dir,
      MEMORA_PORT: String(port),
      MEMORA_PROJECT: 'demo',
      // Only the model cache is shared, so that the models are downloaded once.
      MEMORA_MODELS: readConfig({ MEMORA_MODELS: process.env.MEMORA_MODELS }).models,
      MEMORA_IDLE_SECONDS: '120',
      ...env,
    };
  }

  static async create(env: Env = {}): Promise<Home> {
    return new Home(await freePort(), env);
  }

  get url(): string {
    return `http://localhost:${this.port}`;
  }

  async agent(env: Env = {}, cwd = this.root): Promise<Agent> {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [this.entry, 'mcp'],
      env: { ...this.env, ...env } as Record<string, string>,
      cwd,
    });
    const client = new Client({ name: 'scripted-agent', version: '1' });
    await client.connect(transport);
    const agent = new Agent(client, transport.pid!);
    this.#agents.push(agent);
    return agent;
  }

  run(args: string[], env: Env = {}): Promise<{ code: number; stdout: string; stderr: string }> {
    // The doctor reads the clients' settings, and this machine's own are not for it.
    const user = args[0] === 'doctor' && { HOME: this.root, USERPROFILE: this.root };
    const options = { env: { ...this.env, ...user, ...env }, cwd: this.root, maxBuffer: 2 ** 30 };
    return new Promise((done) => {
      execFile(process.execPath, [this.entry, ...args], options, (error, stdout, stderr) =>
        done({ code: Number(error?.code ?? 0), stdout, stderr }),
      );
    });
  }

  /** `hub` and `engine` are null when they are not running. */
  async status(): Promise<Omit<HubStatus, 'hub'> & { hub: HubStatus['hub'] | null }> {
    return JSON.parse((await this.run(['status', '--json'])).stdout) as HubStatus;
  }

  async configure(name: string, value: string): Promise<void> {
    const { code, stderr } = await this.run(['config', name, value]);
    if (code !== 0) throw new Error(stderr);
  }

  async link(): Promise<string> {
    return (await this.run(['open', '--print'])).stdout.trim();
  }

  /** Ends the agents, the hub and its browser. The files stay. */
  async stop(): Promise<void> {
    await Promise.all(this.#agents.splice(0).map((agent) => agent.close()));
    await this.run(['stop']);
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
