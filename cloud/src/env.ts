import type { D1Database, R2Bucket } from '@cloudflare/workers-types';

export interface Env {
  DB: D1Database;
  FILES: R2Bucket;
  ASSETS?: { fetch(url: string): Promise<Response> };
  /** Without it, nobody is let in. */
  SYNC_TOKEN?: string;
}

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const done = (): Response => new Response(null, { status: 204 });
