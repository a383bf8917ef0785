import type { Bucket } from './bucket';
import type { Build } from './build';

export const TARGET = {
  kind: 's3',
  url: 'http://127.0.0.1/notes',
  region: 'auto',
  accessKeyId: 'invented',
  // With these signs, the join code has the two letters that are particular to base64url.
  secretAccessKey: 'invented???~~~',
} as const;

/** A replica of either build. Its ids begin with its name, since the builds count theirs apart. */
export class Device {
  readonly replica: ReturnType<Build['createReplica']>;
  project = 'shop';
  /** Runs after each call and each round of sync. */
  onDone = () => {};
  #ids = 0;
  syncer!: InstanceType<Build['Syncer']>;

  constructor(
    readonly build: Build,
    readonly name: string,
    { database = undefined as Uint8Array | undefined, start = '2026-04-01T12:00:00Z' } = {},
  ) {
    const { capi, oo1, wasm } = build.sqlite;
    const handle = new oo1.DB(':memory:');
    if (database) {
      const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_RESIZEABLE;
      const { length } = database;
      const memory = wasm.allocFromTypedArray(new Uint8Array(database));
      handle.checkRc(capi.sqlite3_deserialize(handle, 'main', memory, length, length, flags));
    }
    this.replica = build.createReplica({ handle, start });
    this.store.ports.randomId = () => this.newId();
    if (!database) this.replica.db.setMeta('replica', name);
  }

  get store() {
    return this.replica.store;
  }

  get database(): Uint8Array {
    return this.build.sqlite.capi.sqlite3_js_db_export(this.replica.handle);
  }

  newId() {
    return `${this.name}-${++this.#ids}`;
  }

  /** Takes a tool's whole name, and throws its failure. */
  call = async (tool: string, args: unknown = {}, project: any = this.project): Promise<any> => {
    const { memora } = this.replica;
    const outcome = await memora.call(
      { id: this.newId(), tool, args, project, caller: 'person', agent: this.name },
      { lease: memora.duty?.lease },
    );
    this.onDone();
    if ('failure' in outcome)
      throw Object.assign(new Error(outcome.failure.message), outcome.failure);
    return JSON.parse(JSON.stringify(outcome.result));
  };

  /** Joins with a code, or without one sets sync up. Gives the set-up, and the vault's id. */
  async connect(bucket: Bucket, code?: string, hasJournal = false) {
    const { Cipher, enrol, openShelf, Syncer, Vault } = this.build;
    const change = code
      ? ({ type: 'join', code } as const)
      : ({ type: 'setup', target: TARGET } as const);
    let setup;
    await enrol(change, null, bucket, (given) => (setup = given));
    const vault = new Vault(openShelf(setup.target, bucket), await Cipher.from(setup.secret));
    this.syncer = new Syncer(this.replica.memora, vault, {
      vault: (await vault.identify())!,
      hasJournal,
      confirm: async () => {},
      signal: { aborted: false },
    });
    return setup;
  }

  async sync() {
    const moved = await this.syncer.round();
    this.onDone();
    return moved;
  }

  async export() {
    let archive = '';
    for await (const { text } of this.build.exportPieces(this.call, 'json')) archive += text;
    return archive;
  }

  import(archive: string) {
    const bytes = Buffer.from(archive);
    return this.build.importFiles(this.call, [{ path: 'memora-export.json', bytes }]);
  }

  /** Makes the vectors that are missing, and leaves waiting facts unjudged. */
  async embed() {
    while (await this.store.embeddings.step());
  }
}

/** An export without the numbers, which belong to a machine. */
export function unnumbered(archive: string) {
  const { log, memories } = JSON.parse(archive);
  for (const { changes } of log)
    for (const { payload } of changes) if (payload.kind === 'create') delete payload.number;
  const uids = new Map(memories.map(({ id, uid }) => [id, uid]));
  const uidOf = (id: number) => uids.get(id) ?? null;
  const entries = memories.map(({ id, same_as, related, outdated, ...memory }) => [
    uidOf(id),
    {
      ...memory,
      same_as: uidOf(same_as),
      related: related.map((link) => `${link.edge_type} ${uidOf(link.id)}`).sort(),
      outdated: (outdated ?? []).map(({ text, replaced_by }) => [text, uidOf(replaced_by)]),
    },
  ]);
  return { log, memories: Object.fromEntries(entries) };
}
