import type { Database as Handle, PreparedStatement } from '@sqlite.org/sqlite-wasm';
import { explainStorageError } from '../errors';
import { FUNCTIONS } from './functions';

export type Value = string | number | Uint8Array | null;

const CACHED_STATEMENTS = 300;

/** A synchronous SQLite connection with cached statements. Values are always bound. */
export class Database {
  readonly #statements = new Map<string, PreparedStatement>();
  #rollbacks = 0;

  constructor(private readonly handle: Handle) {
    for (const [name, apply] of Object.entries(FUNCTIONS))
      handle.createFunction(name, (_, text) => apply(String(text)), {
        arity: 1,
        deterministic: true,
      });
  }

  /** Changes whenever a row does, also inside a transaction. */
  get revision(): number {
    return this.handle.changes(true) + this.#rollbacks;
  }

  /** Runs a script of statements that take no values. */
  exec(sql: string): void {
    this.handle.exec(sql);
  }

  run(sql: string, ...values: Value[]): void {
    this.#each(sql, values, () => undefined);
  }

  /** Inserts one row, and gives its id. RETURNING would set up a scratch table each time. */
  insert(sql: string, ...values: Value[]): number {
    this.run(sql, ...values);
    return this.value<number>('SELECT last_insert_rowid()')!;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    let names: string[] | undefined;
    return this.#each(sql, values, (statement) => {
      names ??= statement.getColumnNames();
      return Object.fromEntries(names.map((name, index) => [name, statement.get(index)])) as Row;
    });
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** The first column of every row. */
  column<T extends Value>(sql: string, ...values: Value[]): T[] {
    return this.#each(sql, values, (statement) => statement.get(0) as T);
  }

  value<T extends Value>(sql: string, ...values: Value[]): T | undefined {
    return this.column<T>(sql, ...values)[0];
  }

  /** Whether the query gives a row. */
  has(sql: string, ...values: Value[]): boolean {
    return this.value(sql, ...values) !== undefined;
  }

  /** One value that SQL built as JSON: far quicker than stepping through thousands of rows. */
  json<T>(sql: string, ...values: Value[]): T {
    return JSON.parse(this.value<string>(sql, ...values) ?? 'null') as T;
  }

  meta(key: string): string | undefined {
    return this.value<string>('SELECT value FROM meta WHERE key = ?', key);
  }

  setMeta(key: string, value: string): void {
    this.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, value);
  }

  transaction<T>(body: () => T): T {
    this.run('BEGIN');
    try {
      const result = body();
      this.run('COMMIT');
      return result;
    } catch (error) {
      this.#rollbacks += 1;
      try {
        this.run('ROLLBACK');
      } catch {
        // SQLite rolls back by itself when the storage is full.
      }
      throw explainStorageError(error);
    }
  }

  /**
   * Runs transactions without waiting for the disk. A power cut can then cost the last ones, though
   * never the file, so this is only for what the journal holds too, or what can be made again.
   */
  unflushed<T>(body: () => T): T {
    this.exec('PRAGMA synchronous = normal');
    try {
      return body();
    } finally {
      this.exec('PRAGMA synchronous = full');
    }
  }

  close(): void {
    this.handle.close();
  }

  #each<T>(sql: string, values: Value[], read: (statement: PreparedStatement) => T): T[] {
    const statement = this.#prepare(sql);
    const rows: T[] = [];
    try {
      if (values.length > 0) statement.bind(values);
      while (statement.step()) rows.push(read(statement));
    } catch (error) {
      // Resetting a failed statement would throw again.
      this.#statements.delete(sql);
      statement.finalize();
      throw error;
    }
    statement.reset(true);
    return rows;
  }

  #prepare(sql: string): PreparedStatement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      if (this.#statements.size >= CACHED_STATEMENTS) {
        for (const cached of this.#statements.values()) cached.finalize();
        this.#statements.clear();
      }
      statement = this.handle.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
