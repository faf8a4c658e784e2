/**
 * Keeps a share whole when a transcript, a spool, a terminal or a large output is gone. Events come from the file if
 * it exists, and otherwise from the earlier trace.
 */

import { filePrefixOf, HOOK_PREFIX } from "../../trace/order.ts";
import type { TraceEvent } from "../../trace/schema.ts";
import type { Choices } from "./choices.ts";
import { type EarlierTrace, parseEvent, timeOf } from "./earlier-trace.ts";
import { isTerminalId, MAIN_PREFIX, originalId, supersededId } from "./event-ids.ts";

const TERMINAL_CALL_ID = /^t\.[^.]+\.c\./;

const PLACEHOLDER_START = "[REDACTED:";

const countPlaceholders = (event: TraceEvent) => JSON.stringify(event).split(PLACEHOLDER_START).length - 1;

/** Files are named here by the prefix of their events' ids. */
export class MissingFiles {
  readonly #earlier: EarlierTrace | undefined;
  readonly #choices: Choices;
  /** The files that the earlier trace was made from, with the time of each one's latest event. */
  readonly #lastTimes = new Map<string, string>();
  /** The files that are there, with the time of each one's first event. */
  readonly #firstTimes = new Map<string, string | undefined>();
  /** The earlier events that tie a terminal to a tool call, which only the spool can do. */
  readonly #terminalCallIds = new Set<string>();
  /** The transcript has been shared, or edited for sharing. */
  readonly #hadTranscript: boolean;
  /** The tool results whose whole output was in a file that is gone. */
  readonly #partialIds = new Set<string>();
  /** The earlier forms of events that had a redaction placeholder, or are partial now. Filled on first use. */
  #earlierForms: Map<string, TraceEvent | undefined> | undefined;

  constructor(earlier: EarlierTrace | undefined, choices: Choices) {
    this.#earlier = earlier;
    this.#choices = choices;
    for (const line of earlier?.lines() ?? []) {
      const file = filePrefixOf(line.id);
      if (TERMINAL_CALL_ID.test(line.id)) this.#terminalCallIds.add(line.id);
      const time = (!isTerminalId(line.id) && timeOf(line)) || "";
      if (time >= (this.#lastTimes.get(file) ?? "")) this.#lastTimes.set(file, time);
    }
    const chosenIds = [...choices.omittedIds, ...[...choices.events, ...choices.omissions].map(({ id }) => id)];
    this.#hadTranscript = this.#lastTimes.has(MAIN_PREFIX) || chosenIds.some((id) => filePrefixOf(id) === MAIN_PREFIX);
  }

  /** Call it with each event that the session's files hold, and with the id of each terminal. */
  observe({ id, time, partial }: { id: string; time?: string; partial?: true }): void {
    if (partial) this.#partialIds.add(id);
    const file = filePrefixOf(id);
    this.#firstTimes.set(file, this.#firstTimes.get(file) ?? time);
  }

  get hasLostTranscript(): boolean {
    return this.#hadTranscript && !this.#firstTimes.has(MAIN_PREFIX);
  }

  /** A spool is not used without its transcript: it would repeat the session under other ids, which no choice covers. */
  isUsed(file: string): boolean {
    return this.#firstTimes.has(file) && !(file === HOOK_PREFIX && this.hasLostTranscript);
  }

  /** Whether the earlier trace's event is used in place of the one that the files give now. */
  isReplaced(id: string): boolean {
    if (!isTerminalId(id)) return !this.isUsed(filePrefixOf(id));
    return this.#terminalCallIds.has(id) && this.list().some((file) => file.startsWith(HOOK_PREFIX));
  }

  /** Whether the event is from a file that has since been deleted and begun again, so that its id is another's now. */
  isFromReplacedFile({ id, time }: TraceEvent): boolean {
    const file = filePrefixOf(id);
    if (time === undefined || time >= (this.#firstTimes.get(file) ?? "")) return false;
    return (
      this.#wasBegunAgain(file) || [...this.#lastTimes.keys()].some((old) => old !== file && originalId(old) === file)
    );
  }

  firstTimeOf(file: string): string | undefined {
    return this.#firstTimes.get(file);
  }

  /** The earlier trace's files that are gone, or that were deleted and begun again. */
  list(): string[] {
    return [...this.#lastTimes.keys()].filter((file) => !this.isUsed(file) || this.#wasBegunAgain(file));
  }

  /** The earlier events of the files in `list`, sorted by id. */
  *events(): Generator<TraceEvent> {
    const missing = new Set(this.list());
    let lastId = "";
    for (const line of missing.size > 0 ? (this.#earlier?.lines() ?? []) : []) {
      const file = filePrefixOf(line.id);
      const parsed = missing.has(file) || this.isReplaced(line.id) ? parseEvent(line) : undefined;
      const event = parsed && this.#wasBegunAgain(file) ? supersede(parsed, this.#lastTimes.get(file) ?? "") : parsed;
      if (!event || event.id <= lastId) continue;
      lastId = event.id;
      yield event;
    }
  }

  /** Whether a missing file may have revealed secrets in the others. A spool reveals none that its transcript lacks. */
  mayHaveLostSecrets(): boolean {
    const { noTerminals, omissions } = this.#choices;
    const omittedIds = [...this.#choices.omittedIds, ...omissions.map(({ id }) => id)];
    // Terminals that were left out are not in the earlier trace, so `list` cannot tell that they are gone.
    const hasLostTerminals = noTerminals
      ? ![...this.#firstTimes.keys()].some(isTerminalId)
      : omittedIds.some((id) => isTerminalId(id) && !this.#firstTimes.has(id));
    return hasLostTerminals || this.list().some((file) => !this.#hadTranscript || !file.startsWith(HOOK_PREFIX));
  }

  /** The earlier form of an event that is only a preview now. */
  wholeForm(event: TraceEvent): TraceEvent | undefined {
    const earlier = this.#partialIds.has(event.id) ? this.#earlierForm(event) : undefined;
    return earlier?.kind === "tool_result" && !earlier.partial ? earlier : undefined;
  }

  /** The earlier form of an event, if that hides more than `redact` would. */
  moreHiddenForm(event: TraceEvent, redact: () => TraceEvent): TraceEvent | undefined {
    const earlier = this.#earlierForm(event);
    return earlier && countPlaceholders(earlier) > countPlaceholders(redact()) ? earlier : undefined;
  }

  #earlierForm({ id, time }: TraceEvent): TraceEvent | undefined {
    if (!this.#earlierForms) {
      this.#earlierForms = new Map();
      for (const { id, bytes } of this.#earlier?.lines() ?? []) {
        const mayBeNeeded = this.#partialIds.has(id) || (!isTerminalId(id) && bytes.includes(PLACEHOLDER_START));
        if (mayBeNeeded) this.#earlierForms.set(id, parseEvent({ id, bytes }));
      }
    }
    const earlier = this.#earlierForms.get(id);
    return earlier?.time === time ? earlier : undefined;
  }

  /** All that the file holds happened after all that was shared of it. */
  #wasBegunAgain(file: string): boolean {
    const lastTime = this.#lastTimes.get(file);
    const isRestartable = file === MAIN_PREFIX || file === HOOK_PREFIX;
    if (!isRestartable || !lastTime) return false;
    return this.isUsed(file) && (this.#firstTimes.get(file) ?? "") > lastTime;
  }
}

function supersede(event: TraceEvent, lastTime: string): TraceEvent {
  const id = supersededId(event.id, lastTime);
  return event.kind === "rewind" ? { ...event, id, from: supersededId(event.from, lastTime) } : { ...event, id };
}
