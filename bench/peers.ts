/** Two other memory servers, installed into a scratch folder and measured as Memora is. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import { note, question } from './corpus';
import { report, timed } from './report';

/** The medians, in milliseconds. `load` is for one memory. */
export type Figures = Record<'search' | 'write' | 'load' | 'start', number>;

type ToolCall = { name: string; arguments: Record<string, unknown> };

interface Peer {
  name: string;
  install(): void;
  server(data: string): StdioServerParameters;
  /** How many notes one call takes. */
  batch: number;
  store(indexes: number[]): ToolCall;
  search(query: string): ToolCall;
}

const FOLDER = join(tmpdir(), 'memora-peers');
const VENV = join(FOLDER, 'venv', 'bin');
const GRAPH_SERVER = join(FOLDER, 'node_modules/@modelcontextprotocol/server-memory/dist/index.js');
const CALL_MS = 600_000;

const run = (command: string, ...args: string[]): unknown =>
  execFileSync(command, args, { cwd: FOLDER, stdio: ['ignore', 'ignore', 'inherit'] });

export const PEERS: Peer[] = [
  {
    name: 'mcp-memory-service',
    install() {
      if (existsSync(join(VENV, 'memory'))) return;
      // Its sqlite3 module must be able to load extensions.
      run(process.env.PYTHON ?? 'python3', '-m', 'venv', 'venv');
      run(join(VENV, 'pip'), 'install', 'mcp-memory-service[sqlite]==12.4.0', 'tokenizers<1');
    },
    server: (data) => ({
      command: join(VENV, 'memory'),
      args: ['server'],
      env: {
        MCP_MEMORY_BASE_DIR: data,
        MCP_MEMORY_USE_ONNX: '1',
        MCP_EMBEDDING_MODEL: 'minilm',
        MCP_ONNX_MODEL_REPO: 'Xenova/all-MiniLM-L6-v2',
        MCP_MDNS_ENABLED: 'false',
        MCP_HTTP_ENABLED: 'false',
        MCP_QUALITY_SYSTEM_ENABLED: 'false',
      },
    }),
    batch: 1,
    // A conversation id turns off its check for similar memories.
    store: ([index]) => ({
      name: 'memory_store',
      arguments: { content: note(index!), conversation_id: 'bench' },
    }),
    search: (query) => ({ name: 'memory_search', arguments: { query, mode: 'hybrid', limit: 10 } }),
  },
  {
    name: 'server-memory',
    install() {
      if (!existsSync(GRAPH_SERVER))
        run('npm', 'install', '--prefix', '.', '@modelcontextprotocol/server-memory');
    },
    server: (data) => ({
      command: process.execPath,
      args: [GRAPH_SERVER],
      env: { MEMORY_FILE_PATH: join(data, 'memory.jsonl') },
    }),
    batch: 1_000,
    store: (indexes) => ({
      name: 'create_entities',
      arguments: {
        entities: indexes.map((index) => ({
          name: `note ${index}`,
          entityType: 'note',
          observations: [note(index)],
        })),
      },
    }),
    search: (query) => ({ name: 'search_nodes', arguments: { query } }),
  },
];

export async function measurePeer(peer: Peer, size: number, runs: number): Promise<Figures> {
  mkdirSync(FOLDER, { recursive: true });
  peer.install();
  const data = mkdtempSync(join(FOLDER, 'data-'));
  const connect = async (): Promise<Client> => {
    const server = peer.server(data);
    const env = { ...(process.env as Record<string, string>), HOME: FOLDER, ...server.env };
    const client = new Client({ name: 'scripted-agent', version: '1' });
    await client.connect(new StdioClientTransport({ ...server, env, stderr: 'ignore' }));
    await client.listTools();
    return client;
  };
  let client = await connect();
  const call = async (request: ToolCall): Promise<void> => {
    const reply = await client.callTool(request, undefined, { timeout: CALL_MS });
    const [{ text }] = reply.content as [{ text: string }];
    if (reply.isError ?? text.startsWith('Error')) throw new Error(`${peer.name}: ${text}`);
  };
  let [stored, asked] = [0, 0];
  const store = (length: number): Promise<void> =>
    call(peer.store(Array.from({ length }, () => stored++)));

  try {
    console.log(`\n${peer.name}, ${size} memories`);
    // The first write loads its model.
    await store(1);
    const loading = await timed(async () => {
      while (stored < size) await store(Math.min(peer.batch, size - stored));
    });
    console.log(`Loading them: ${((1_000 * size) / loading).toFixed(0)} a second`);
    const search = await report('Search', runs, () =>
      timed(() => call(peer.search(question(asked++)))),
    );
    const write = await report('One write', runs, () => timed(() => store(1)));
    const start = await report('Process start to tools/list', 5, async () => {
      await client.close();
      return timed(async () => (client = await connect()));
    });
    return {
      search: search.median,
      write: write.median,
      load: loading / size,
      start: start.median,
    };
  } finally {
    await client.close();
    rmSync(data, { recursive: true, force: true });
  }
}
