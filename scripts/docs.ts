/** Writes `docs/tools.md` from the operations. With `--check`, fails if it is out of date. */
import { readFileSync, writeFileSync } from 'node:fs';
import { LIMITS } from '../src/lib/shared/limits';
import { OPERATIONS } from '../src/lib/api';
import { inputSchemaOf, type JsonSchema } from '../src/lib/api/arguments';
import type { Operation } from '../src/lib/api/operation';

const PATH = 'docs/tools.md';
const EFFECTS = { reads: 'Reads only.', writes: 'Writes.', destroys: 'Removes.' };
const number = (value: number): string => value.toLocaleString('en');

function typeOf({ type = 'any', enum: values, items, properties }: JsonSchema): string {
  if (values) return values.map((value) => `\`${String(value)}\``).join(', ');
  if (items) return `list of ${typeOf(items)}`;
  return properties ? `{${Object.keys(properties).join(', ')}}` : type;
}

function section(operation: Operation): string {
  const { properties = {}, required = [] } = inputSchemaOf(operation);
  const rows = Object.entries(properties).map(([name, schema]) => {
    const fallback = required.includes(name)
      ? 'required'
      : schema.default === undefined
        ? ''
        : `\`${JSON.stringify(schema.default)}\``;
    return `| \`${name}\` | ${typeOf(schema)} | ${fallback} | ${schema.description?.replaceAll('|', '\\|') ?? ''} |`;
  });
  const table =
    rows.length > 0
      ? ['', '| Argument | Type | Default | Notes |', '| --- | --- | --- | --- |', ...rows]
      : [];
  return [
    `### ${operation.name}`,
    '',
    `${operation.description} *${EFFECTS[operation.effect]}*`,
    ...table,
  ].join('\n');
}

const sections = (audience: Operation['audience']): string =>
  OPERATIONS.filter((operation) => operation.audience === audience)
    .map(section)
    .join('\n\n');

const page = `# Tools

<!-- Written by \`npm run docs\` from src/lib/api. -->

Any tool can be called from a shell: \`memora call hybrid_search '{"query":"sessions"}'\`. The [glossary](glossary.md) defines the words used here.

## Arguments

- An array, object, number or boolean may also be given as a JSON string, and an id as \`"#42"\`.
- A list of one item may be given as that item. Tags, ids and choices may be one string with commas: \`"billing,mail"\`.
- Times are UTC. A date takes ISO 8601 with any offset, or an age such as \`7d\`. A date without a time means that whole day.
- [search.md](search.md#filters) explains the filters.

## Results

A result is one text block of JSON. An error is \`{error, message}\`, and its message names the argument at fault.
If an argument has no effect in a call, such as \`top_k\` beside \`limit\`, the result's \`warning\` says so.

Past about ${number(LIMITS.resultTokens)} tokens an agent's result is paged. A list then has \`next_offset\`, to pass as \`offset\`.
A long text has \`content_offset\`, to pass to \`memory_get\`. A record comes with its first ${LIMITS.linksPerRecord} links, and \`more_related\` says how to get the rest.
Writes return every id, a delete up to ${number(LIMITS.idsPerWrite)}. The command line is never paged.

A memory may carry these marks. \`outdated\` comes only with \`content\`, and the others come whatever \`fields\` says:

| Key | Meaning |
| --- | --- |
| \`outdated\` | The [statements](absorb.md#statements) of \`content\` that no longer hold, as \`{text, replaced_by}\` |
| \`superseded_by\` | The current versions that replaced it |
| \`contradicted_by\` | Current memories that cannot be true with it |
| \`possibly_replaced_by\` | Newer memories that may have replaced it, while that doubt waits in Review |
| \`unlisted\` | How many more there are for each of those three, which name the newest ${LIMITS.namedPerMark} |
| \`drift\` | What it names that has [gone, moved or changed](repository.md#drift) in the caller's checkout, as \`{anchor, state, now}\` |
| \`branch\` | The [branch](repository.md#branches) on which it was learnt, until that reaches the default branch |
| \`replaced_on_branch\` | The notes that retire it on another branch than the caller's |
| \`unjudged\` | It was absorbed before the judge was there, and will be judged |
| \`provisional\` | Its number may still change, as it was written while the hub was down |
| \`trashed_at\` | It is in the trash |

## Limits

| What | At most |
| --- | --- |
| Characters in a memory | ${number(LIMITS.contentChars)} |
| Facts in one absorb | ${number(LIMITS.factsPerCall)} |
| Entries in one batch | ${number(LIMITS.entriesPerBatch)} |
| Characters in a query | ${number(LIMITS.queryChars)} |
| Tags on a memory, and characters in a tag | ${LIMITS.tagsPerMemory}, ${LIMITS.tagChars} |
| Metadata: characters as JSON, and levels | ${number(LIMITS.metadataChars)}, ${LIMITS.metadataDepth} |
| One call | ${LIMITS.callBytes / 2 ** 20} MB |

## Core tools

These are listed to agents by default.

${sections('core')}

## Further tools

\`MEMORA_TOOLS=all\` lists these too. They answer whether or not they are listed.

${sections('all')}
`;

if (!process.argv.includes('--check')) writeFileSync(PATH, page);
else if (readFileSync(PATH, 'utf8') !== page)
  throw new Error(`${PATH} is out of date. Run \`npm run docs\`.`);
