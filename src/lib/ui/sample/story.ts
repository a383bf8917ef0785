/** A made-up shop's first weeks. What becomes of each fact is for the judge to say. */
export const FACTS: [fact: string, ...tags: string[]][] = [
  ['The shop backend is written in TypeScript and runs on Node 20.', 'backend'],
  ['Sessions are stored in Redis.', 'auth'],
  ['A session expires after 30 days without activity.', 'auth'],
  ['Customers sign in with a magic link sent by email.', 'auth'],
  ['Magic links for signing in are valid for 15 minutes.', 'auth'],
  ['Orders and products are stored in Postgres.', 'database'],
  ['Postgres migrations live in `db/migrations` and run with `npm run migrate`.', 'database'],
  ['The Postgres database is backed up every night at 03:00 UTC.', 'database'],
  ['Card payments go through Stripe Checkout.', 'payments'],
  ['Stripe webhooks can arrive twice, so the handler deduplicates by event id.', 'payments'],
  ['Stripe refunds above 200 euros need approval from support.', 'payments'],
  ['The API rate limit is 100 requests per minute.', 'api'],
  ['The public API is REST. GraphQL was rejected because its responses are hard to cache.', 'api'],
  ['Product search uses Elasticsearch.', 'search'],
  ['The product search index is rebuilt every hour.', 'search'],
  ['The shop is deployed to Heroku.', 'deploy'],
  ['Every merge to main is deployed to staging by GitHub Actions.', 'deploy'],
  ['Production deploys need a green run of the checkout tests on staging.', 'deploy'],
  ['Stripe Checkout handles the card payments.', 'payments'],
  ['We moved session storage from Redis to Postgres.', 'auth', 'database'],
  ['Product search now uses Postgres full-text search instead of Elasticsearch.', 'search'],
  ['The API rate limit is 600 requests per minute.', 'api'],
  ['The shop is now deployed to Fly.io, no longer to Heroku.', 'deploy'],
  [
    'The checkout tests were flaky because two of them shared one Stripe test customer.',
    'payments',
  ],
];

/** Work that is left, each item with the words of the fact that it follows from. */
export const WORK = [
  {
    tool: 'memory_create_todo',
    args: { content: 'Shut down the Redis instance, now that no session is in it.' },
    about: 'from Redis to Postgres',
  },
  {
    tool: 'memory_create_todo',
    args: { content: 'Restore a Postgres backup once, to see that it works.', priority: 'high' },
    about: 'backed up every night',
  },
  {
    tool: 'memory_create_issue',
    args: { content: 'A refund webhook that arrives twice sends two emails.', severity: 'major' },
    about: 'webhooks can arrive twice',
  },
] as const;

export const DOCUMENT = {
  document_key: 'design/checkout',
  content: `# Checkout

An order counts as paid when Stripe's webhook says so, never when the customer comes back.

\`\`\`mermaid
graph LR
  Cart --> Checkout[Stripe Checkout] --> Webhook --> Paid[Order paid]
\`\`\`

## Plan

1. Create the order as \`pending\` before the redirect.
2. Record each event id, and mark the order paid in the same transaction.
3. Expire pending orders after one hour.

## Risks

- A webhook may arrive before the order is committed.
- Stock is not reserved while the customer pays.
`,
};
