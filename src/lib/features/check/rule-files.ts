/** What is wrong with the lines of a checkout's rule files, as they are on the disk. */
import type { Memory } from '../../model/memory';
import { ruleLineOf } from '../../model/rule-lines';
import type { Finding } from '../../shared/check';
import { fingerprint } from '../../shared/digest';
import { messageOf } from '../../shared/errors';
import { preview } from '../../shared/preview';
import type { NamedLine, RuleFile } from '../../shared/repository';
import { allOf, inProject, not, RULE_LINE, TRASHED } from '../../store/queries/conditions';
import { namesIn } from '../../text/code-names';
import { decodeText } from '../../text/decode';
import { Redactor } from '../../text/redact';
import type { Call } from '../call';
import { toDrift } from '../repository/drift';
import { pointerTo } from '../results/records';
import { splitFacts, UNCHECKED } from '../transfer/facts';

type Place = Pick<NamedLine, 'file' | 'line'>;

const PREVIEW_CHARS = 120;

export class RuleFiles {
  readonly files: { path: string; scope: string[]; text: string }[] = [];
  readonly warnings: string[] = [];

  readonly #found = new Map<string, Place & Finding>();
  /** By file, the line at which each of its facts stands now, by its fingerprint. */
  readonly #facts = new Map<string, Map<string, number>>();

  constructor(
    private readonly call: Call,
    given: RuleFile[],
  ) {
    for (const { path, scope, data } of given) {
      try {
        const text = decodeText(Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)));
        this.files.push({ path, scope, text });
      } catch (error) {
        this.warnings.push(`${path} was not checked, as it ${messageOf(error)}`);
      }
    }
  }

  async check(): Promise<void> {
    await this.#findMissing();
    this.#findReplaced();
  }

  /** Where the line that a memory was made from stands today. The file may have changed since. */
  placeOf(memory: Memory): Place | undefined {
    const file = ruleLineOf(memory.metadata)?.file;
    if (file === undefined) return undefined;
    const facts = this.#factsOf(file);
    const line =
      facts.get(fingerprint(memory.content)) ??
      facts.get(fingerprint(this.call.store.history.revisions(memory)[0]!.content));
    return line === undefined ? undefined : { file, line };
  }

  add({ file, line }: Place, { drift = [], ...finding }: Finding): void {
    const location = `${file}:${line}`;
    if (this.#isMarked({ file, line })) return;
    // A rule of several lines has one memory, and what it names is told once.
    const told = [...this.#found.values()]
      .filter((other) => finding.id !== undefined && other.file === file && other.line >= line)
      .flatMap((other) => other.drift?.map(({ anchor }) => anchor) ?? []);
    const fresh = drift.filter(({ anchor }) => !told.includes(anchor));
    const held = this.#found.get(location);
    if (!held && fresh.length === 0 && !finding.replaced_by) return;
    const all = [...(held?.drift ?? []), ...fresh];
    this.#found.set(location, {
      file,
      line,
      location,
      ...finding,
      ...held,
      drift: all.length > 0 ? all : undefined,
    });
  }

  findings(): Finding[] {
    return [...this.#found.values()]
      .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line)
      .map(({ location, id, preview, drift, replaced_by }) => ({
        location,
        id,
        preview,
        drift,
        replaced_by,
      }));
  }

  async #findMissing(): Promise<void> {
    const lines = this.files.flatMap(({ path: file, text: whole }) =>
      whole.split('\n').flatMap((text, index) => {
        const names = namesIn(text);
        return names ? [{ file, line: index + 1, names, text }] : [];
      }),
    );
    if (lines.length === 0) return;
    const missing = await this.call.repository!.missing(
      lines.map(({ file, line, names }) => ({ file, line, names })),
    );
    for (const [place, line] of lines.entries()) {
      const drift = missing?.[place]?.map((drifted) => toDrift(drifted)) ?? [];
      if (drift.length === 0) continue;
      this.add(line, {
        preview: preview(new Redactor().text(line.text.trim()), PREVIEW_CHARS),
        drift,
      });
    }
  }

  #findReplaced(): void {
    const { project, store } = this.call;
    const { present } = store;
    for (const memory of present.select(allOf(inProject(project), RULE_LINE, not(TRASHED)))) {
      // A line that repeats another memory stands or falls with that one.
      const { uid, superseded, outdated } = present.find(memory.number) ?? memory;
      const retiring = superseded ? [uid] : outdated.map(({ by }) => by);
      const newer = present
        .byUids([...new Set(retiring.flatMap((one) => present.chains.heads(one)))])
        .filter(({ metadata }) => ruleLineOf(metadata)?.file !== ruleLineOf(memory.metadata)!.file);
      const place = newer.length > 0 && this.placeOf(memory);
      if (!place) continue;
      const own = { id: memory.number, preview: preview(memory.content, PREVIEW_CHARS) };
      this.add(place, { ...own, replaced_by: newer.map((other) => pointerTo(other)) });
    }
  }

  #isMarked({ file, line }: Place): boolean {
    const { text = '' } = this.files.find(({ path }) => path === file) ?? {};
    return text.split('\n')[line - 1]?.includes(UNCHECKED) ?? false;
  }

  #factsOf(path: string): Map<string, number> {
    if (!this.#facts.has(path)) {
      const { text = '', scope = [] } = this.files.find((file) => file.path === path) ?? {};
      // Whether an import kept the title depends on the file's name.
      const facts = [true, false].flatMap(
        (titled) =>
          splitFacts(text, { titled, scope, hasFile: () => false, redactor: new Redactor() }).facts,
      );
      this.#facts.set(
        path,
        new Map(facts.reverse().map((fact) => [fingerprint(fact.text), fact.line])),
      );
    }
    return this.#facts.get(path)!;
  }
}
