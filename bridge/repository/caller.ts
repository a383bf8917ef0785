/** Calls that come from a checkout. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Outcome, Request } from '../../src/lib/shared/calls';
import { answer, type Inquiry, type Repository } from '../../src/lib/shared/repository';
import type { HubClient } from '../client';
import { folderOf, projectOf } from '../project';
import { Inspector } from './inspector';

export function inspectorOf(
  home: string,
  project: Request['project'],
  cwd = process.cwd(),
): Inspector {
  return new Inspector(home, folderOf(process.env, cwd), project);
}

/** For a command, which ends with its call and so can leave nothing for later. */
export function repositoryOf(home: string, project: Request['project']): Repository | undefined {
  return inspectorOf(home, project).repository('thorough');
}

/** Anchors what an import has brought to the project of this checkout. What fails is done at the first reading. */
export async function anchorImported(client: HubClient, home: string): Promise<void> {
  const repository = repositoryOf(home, '*');
  if (!repository) return;
  const request = { tool: 'repository_catch_up', args: { all: true }, caller: 'person' } as const;
  await client.call({ ...request, project: projectOf(home) }, { repository });
}

export type Answerer = (inquiry: Inquiry) => Promise<Outcome>;

/** A checkout that says nothing once the process has run for so long. */
export function answersWithin(ms: number, inspector: Inspector): Answerer {
  const repository = inspector.repository('hurried');
  return (inquiry) => {
    const left = ms - performance.now();
    const silence = sleep(Math.max(0, left), { result: null }, { ref: false });
    return repository && left > 0 ? Promise.race([answer(repository, inquiry), silence]) : silence;
  };
}

/** Looks for the names that hurried calls have left pending, between the calls and one search at a time. */
export class CatchUp {
  #running: Promise<void> | undefined;

  constructor(
    private readonly client: HubClient,
    private readonly inspector: Inspector,
  ) {}

  start(project: Request['project']): Promise<void> {
    return (this.#running ??= this.#run(project).finally(() => (this.#running = undefined)));
  }

  async #run(project: Request['project']): Promise<void> {
    while (this.inspector.behind) {
      this.inspector.behind = false;
      await this.client.call(
        { tool: 'repository_catch_up', args: {}, project, caller: 'person' },
        { repository: this.inspector.repository('thorough') },
      );
    }
  }
}
