import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
} from '@modelcontextprotocol/sdk/types.js';
import { toFailure } from '../../src/lib/shared/errors';
import { HubClient } from '../client';
import { openHome, readConfig } from '../config';
import { withFiles } from '../file-access';
import { INSTRUCTIONS, serveGuidance } from '../guidance';
import { readBuild, readFileAccess } from '../installation';
import { folderOf, followProject, nameOf } from '../project';
import { CatchUp, inspectorOf } from '../repository/caller';
import type { Inspector } from '../repository/inspector';
import { listedTools } from '../tool-list';
import { ruleFollower } from '../transfer/follow';
import { wholeLines } from '../whole-lines';
import { type Outcome, type Request, resultOf } from '../../src/lib/shared/calls';
import type { ResultOf } from '../../src/lib/protocol/operations';

/** How long calls that are still open get, after stdin has ended. */
const DRAIN_MS = 30_000;

interface Session {
  client: HubClient;
  project: () => Request['project'];
  agent: string;
  inspector: Inspector;
  catchUp: CatchUp;
  followRules: ReturnType<typeof ruleFollower>;
}

/** The MCP server on stdio. It answers `initialize` and `tools/list` itself, and passes calls to the hub. */
export async function mcp(): Promise<void> {
  const tools = listedTools(process.env);
  const fileAccess = readFileAccess();
  const server = new Server(
    { name: 'memora', version: readBuild().version },
    { capabilities: { tools: {}, resources: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );
  const open = new Set<Promise<unknown>>();
  const held = <T>(outcome: Promise<T>): Promise<T> => {
    open.add(outcome);
    return outcome.finally(() => open.delete(outcome));
  };

  // A bad setting is told through the calls, where the agent sees it.
  let session: Session | undefined;
  const start = (): Session => {
    if (session) return session;
    const config = readConfig();
    openHome(config);
    const agent = server.getClientVersion()?.name.slice(0, 64) ?? 'agent';
    const [project, client] = [followProject(config.home), new HubClient(config)];
    const inspector = inspectorOf(config.home, project());
    const followRules = ruleFollower(config.home, client, folderOf(process.env, process.cwd()));
    session = {
      project,
      client,
      agent,
      inspector,
      followRules,
      catchUp: new CatchUp(client, inspector),
    };
    session.client.introduce(agent, nameOf(session.project()));
    return session;
  };
  // The delay lets `tools/list` go first.
  server.oninitialized = () =>
    void setTimeout(() => void attempt(() => Promise.resolve({ result: start() })), 50);

  const briefing = async (signal: AbortSignal): Promise<string> => {
    const { client, project, inspector, followRules } = start();
    const request = {
      tool: 'hook_briefing',
      args: {},
      project: project(),
      caller: 'person',
    } as const;
    const { text } = resultOf<ResultOf<'hook_briefing'>>(
      await held(
        followRules(request.project).then(() =>
          client.call(request, { signal, repository: inspector.repository('hurried') }),
        ),
      ),
    );
    return text || 'This project has no memories yet.';
  };
  const lessons = async (): Promise<string> => {
    const { client, project } = start();
    const { learnPrompt } = await import('../learn/prompt');
    return learnPrompt(readConfig().home, client, project());
  };
  serveGuidance(server, { briefing, lessons: () => held(lessons()) });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }) => {
      const progressToken = params._meta?.progressToken;
      const onProgress = (progress: number, total: number): void => {
        if (progressToken !== undefined)
          void sendNotification({
            method: 'notifications/progress',
            params: { progressToken, progress, total },
          });
      };
      const outcome = attempt(async () => {
        const { client, project, agent, inspector, catchUp, followRules } = start();
        await followRules(project());
        return withFiles(fileAccess.get(params.name), params.arguments, async (args) => {
          signal.throwIfAborted();
          const pace = params.name === 'memory_check' ? 'thorough' : 'hurried';
          const answered = await client.call(
            { tool: params.name, args, project: project(), caller: 'agent', agent },
            { signal, onProgress, repository: inspector.repository(pace) },
          );
          if (inspector.behind) void held(catchUp.start(project()));
          return answered;
        });
      });
      return toToolResult(await held(outcome));
    },
  );

  const input = process.stdin.pipe(wholeLines());
  // The SDK does not watch for the end of stdin. A client that pipes its requests in still gets its answers.
  input.once('end', () => {
    setTimeout(() => process.exit(0), DRAIN_MS);
    setImmediate(async () => {
      // A call may leave work behind it.
      while (open.size > 0) await Promise.allSettled(open);
      setImmediate(() => process.stdout.write('', () => process.exit(0)));
    });
  });
  process.stdout.on('error', () => process.exit(0));
  for (const signal of ['SIGHUP', 'SIGTERM', 'SIGINT']) process.on(signal, () => process.exit(0));
  await server.connect(
    new StdioServerTransport(input, process.stdout, { maxBufferSize: Infinity }),
  );
}

async function attempt(job: () => Promise<Outcome>): Promise<Outcome> {
  try {
    return await job();
  } catch (error) {
    return { failure: toFailure(error) };
  }
}

function toToolResult(outcome: Outcome): CallToolResult {
  if ('result' in outcome)
    return { content: [{ type: 'text', text: JSON.stringify(outcome.result) }] };
  return { content: [{ type: 'text', text: JSON.stringify(outcome.failure) }], isError: true };
}
