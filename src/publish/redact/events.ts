/** Redacts the events of one trace in two steps: `scan` each in order, then `apply` to each. */

import { hash } from "node:crypto";
import { replaceMatches, settle } from "../../redact/ranges.ts";
import { Redactor, type RedactorOptions, type TextContext } from "../../redact/redactor.ts";
import type { SecretMatch } from "../../redact/rule.ts";
import { homeFolderOf } from "../../redact/rules/users.ts";
import type { ToolResultEvent, TraceEvent, TraceHeader } from "../../trace/schema.ts";
import { cutEvent } from "./cut.ts";
import type { Findings } from "./findings.ts";
import { addFindings, type RedactionReport } from "./report.ts";
import { type ContextReader, plain, SecretCalls } from "./secret-calls.ts";
import { mapStrings } from "./strings.ts";

/** An event as it came, with what the rules found in it. It is not redacted: never store or send it. */
export interface Scanned<T = TraceEvent> {
  value: T;
  /** The matches in each string, by the string's index in the order of `mapStrings`. */
  found: Record<number, SecretMatch[]> | undefined;
  /** Its strings but the ids, which are quicker to search again than `value` is. Absent if `value` must be read. */
  texts: string[] | undefined;
  /** Some of them have decoded forms. */
  isEncoded: boolean;
  /** The total length of its strings. */
  length: number;
}

/** Finds more to hide in tool results, such as secrets in the terminal screens that they quote. */
interface ResultSecrets {
  find(callId: string, text: string): SecretMatch[];
  /** Rises when `find` may give more. */
  learnt(): number;
}

export interface TraceRedaction extends RedactorOptions {
  /** Receives what is hidden or doubted in each event that comes out. */
  findings?: Findings;
  /** Gives what this machine knows of the folder that the session ran in. */
  project?(cwd: string): Pick<RedactorOptions, "variables" | "gitLookup">;
  placesOf?(sessionId: string): RedactorOptions["places"];
}

const NOTHING: SecretMatch[] = [];

export class TraceRedactor {
  /** Use this for the session's other text too, so that a secret found in either is hidden in both. */
  readonly strings: Redactor;
  readonly findings: Findings | undefined;
  readonly #calls = new SecretCalls();
  /** Short strings with nothing to hide or decode. Keys and the names of tools and models recur in every event. */
  readonly #clean = new Set<string>();
  /** The last id that held no key. A result has the id of the call just before it. */
  #lastPlainId = "";
  readonly #header: Scanned<TraceHeader>;
  readonly #results: ResultSecrets | undefined;

  constructor(header: TraceHeader, options: TraceRedaction, results?: ResultSecrets) {
    this.#results = results;
    // The session may come from another machine, whose user is known only by where it ran.
    const home = homeFolderOf(header.cwd ?? "");
    const homes = [...(options.homes ?? []), ...(home ? [home] : [])];
    // Each session has its own numbers, so that they do not show which sessions hold the same secret.
    const { markKey } = options;
    const project = header.cwd === undefined ? undefined : options.project?.(header.cwd);
    this.strings = new Redactor({
      ...options,
      homes,
      variables: [...(options.variables ?? []), ...(project?.variables ?? [])],
      places: options.placesOf?.(header.sessionId),
      gitLookup: project?.gitLookup,
      markKey: markKey && (() => markKey() + header.sessionId),
    });
    this.findings = options.findings;
    this.#header = this.#scan(header, plain);
  }

  /** When this has risen, an event that `apply` gave earlier may be out of date: apply again, and compare. */
  get learnt(): number {
    return this.strings.learnt + (this.#results?.learnt() ?? 0);
  }

  scan(event: TraceEvent): Scanned {
    return this.#scan(event, this.#calls.contextsFor(event));
  }

  /** The event without its own secrets or any learnt so far, and within the size limit. */
  apply(scanned: Scanned, report?: RedactionReport): TraceEvent {
    const rules: string[] = [];
    const { value } = scanned;
    const more = (text: string) =>
      (value.kind === "tool_result" && text === value.output && this.#results?.find(value.callId, text)) || NOTHING;
    const { event, bytes } = cutEvent(this.#apply(scanned, rules, this.#results && more));
    if (!report) return event;
    report.events++;
    addFindings(report, event.id, rules);
    if (bytes > 0) report.cuts.push({ event: event.id, bytes });
    if ("attachments" in scanned.value) report.attachmentsLeftOut += scanned.value.attachments?.length ?? 0;
    return event;
  }

  /** What the session's terminals hide in a result that quotes their screens. */
  quotedIn({ callId, output }: ToolResultEvent): SecretMatch[] {
    return settle(output, this.#results?.find(callId, output) ?? NOTHING);
  }

  /** Both steps at once, for an event that comes after all the others have been scanned. */
  redact(event: TraceEvent, report?: RedactionReport): TraceEvent {
    return this.apply(this.scan(event), report);
  }

  /** The trace's header, or `other` if given, redacted. */
  header(report?: RedactionReport, other?: TraceHeader): TraceHeader {
    const rules: string[] = [];
    const header = this.#apply(other ? this.#scan(other, plain) : this.#header, rules);
    if (report) addFindings(report, "session", rules);
    return header;
  }

  #scan<T extends object>(value: T, settings: ContextReader): Scanned<T> {
    const scanned: Scanned<T> = { value, found: undefined, texts: undefined, isEncoded: false, length: 0 };
    const texts: string[] = [];
    const { decodedCount } = this.strings;
    let count = 0;
    const mapped = mapStrings(value, (text, place) => {
      const matches = place.role === "id" ? this.#keysIn(text, place.field) : this.#scanText(text, settings(place));
      if (matches.length > 0) {
        scanned.found ??= {};
        scanned.found[count] = matches;
      }
      if (place.role !== "id") texts.push(text);
      scanned.length += text.length;
      count++;
      return text;
    });
    // What is nested too deeply was cut, and `apply` must cut it again. A copy of a list has no spare room.
    if (mapped === value && !scanned.found) scanned.texts = texts.slice();
    scanned.isEncoded = this.strings.decodedCount > decodedCount;
    return scanned;
  }

  #scanText(text: string, setting: TextContext): SecretMatch[] {
    const isPlain = text.length <= 32 && !setting.name && !setting.secretFile && !setting.hasCredential;
    if (isPlain && this.#clean.has(text)) return NOTHING;
    const { decodedCount } = this.strings;
    const matches = this.strings.scan(text, setting);
    const isClean = matches.length === 0 && this.strings.decodedCount === decodedCount;
    if (isPlain && isClean && this.#clean.size < 4096) this.#clean.add(text);
    return matches;
  }

  #keysIn(id: string, field: string): SecretMatch[] {
    if (id.length < 16 || (field === "time" && id.length === 24 && id.endsWith("Z"))) return NOTHING;
    if (id === this.#lastPlainId) return NOTHING;
    const keys = this.strings.scanId(id);
    if (keys.length > 0) return keys;
    this.#lastPlainId = id;
    return NOTHING;
  }

  /** Whether strings in which the rules found nothing hold no learnt value either. */
  #areClean(texts: readonly string[], isEncoded: boolean, more?: (text: string) => SecretMatch[]): boolean {
    for (const text of texts) if (more?.(text).length || this.strings.holdsLearnt(text, isEncoded)) return false;
    return true;
  }

  #apply<T extends object>(scanned: Scanned<T>, rules: string[], more?: (text: string) => SecretMatch[]): T {
    const { value, found, texts, isEncoded } = scanned;
    if (texts && !this.findings && this.#areClean(texts, isEncoded, more)) return value;
    let count = 0;
    const id = "id" in value ? String(value.id) : "session";
    return mapStrings(value, (text, { role }) => {
      const own = found?.[count] ?? NOTHING;
      count++;
      const quoted = more?.(text) ?? NOTHING;
      const matches = role === "id" ? own : this.strings.find(text, quoted.length > 0 ? [...own, ...quoted] : own);
      for (const { rule } of matches) rules.push(rule);
      if (role === "id") return matches.length > 0 ? aliasOf(text, matches) : text;
      const redacted = matches.length > 0 ? replaceMatches(text, matches, this.strings.marks) : text;
      this.findings?.addHidden(id, matches, this.strings);
      this.findings?.addShown(id, redacted, this.strings);
      return redacted;
    });
  }
}

/** An id that contains a key must still link its events, so the key is replaced by a hash of the id. */
function aliasOf(id: string, matches: SecretMatch[]): string {
  const start = Math.min(...matches.map((match) => match.start));
  return `${id.slice(0, start)}redacted-${hash("sha256", id).slice(0, 12)}`;
}
