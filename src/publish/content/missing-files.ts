/**
 * Keeps a share whole when some of its session's files are gone: the transcript, a subagent's, the spool or a terminal.
 * A file that is there decides what its events are. The events of one that is not come from the earlier trace.
 */

import { HOOK_PREFIX } from "../../trace/order.ts";
import type { TraceEvent } from "../../trace/schema.ts";
import type { Choices } from "./choices.ts";
import { type EarlierTrace, parseEvent, timeOf } from "./earlier-trace.ts";
import { filePrefixOf, isTerminalId, MAIN_PREFIX, supersededId } from "./event-ids.ts";

const TERMINAL_CALL_ID = /^t\.[^.]+\.c\./;

const countMarks = (json: string) => json.split("[REDACTED:").length - 1;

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
  /** The earlier events that hide something. It is read when it is first needed. */
  #redactedEvents: Map<string, { json: string; time: string | undefined }> | undefined;

  constructor(earlier: EarlierTrace | undefined, choices: Choices) {
    this.#earlier = earlier;
    this.#choices = choices;
    for (const line of earlier?.lines() ?? []) {
      const file = filePrefixOf(line.id);
      if (TERMINAL_CALL_ID.test(line.id)) this.#terminalCallIds.add(line.id);
      const time = (!isTerminalId(line.id) && timeOf(line)) || "";
      if (time >= (this.#lastTimes.get(file) ?? "")) this.#lastTimes.set(file, time);
    }
    const chosenIds = [...choices.omittedIds, ...choices.events.map(({ id }) => id)];
    this.#hadTranscript = this.#lastTimes.has(MAIN_PREFIX) || chosenIds.some((id) => filePrefixOf(id) === MAIN_PREFIX);
  }

  /** Give it each event that the session's files hold, and the id of each terminal. */
  observe({ id, time }: { id: string; time?: string }): void {
    const file = filePrefixOf(id);
    this.#firstTimes.set(file, this.#firstTimes.get(file) ?? time);
  }

  get hasLostTranscript(): boolean {
    return this.#hadTranscript && !this.#firstTimes.has(MAIN_PREFIX);
  }

  /** Without its transcript, a spool retells the session under other ids, to which no choice applies. So it is not used. */
  isUsed(file: string): boolean {
    return this.#firstTimes.has(file) && !(file === HOOK_PREFIX && this.hasLostTranscript);
  }

  /** Whether an event that the files give now is to be passed over for the earlier trace's. */
  isReplaced(id: string): boolean {
    if (!isTerminalId(id)) return !this.isUsed(filePrefixOf(id));
    return this.#terminalCallIds.has(id) && this.list().some((file) => file.startsWith(HOOK_PREFIX));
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

  /** Whether a file is gone that may have told what is secret in the others. A spool beside a transcript tells nothing. */
  mayHaveLostSecrets(): boolean {
    const { noTerminals, omittedIds } = this.#choices;
    // Terminals that were left out are not in the earlier trace, so `list` cannot tell that they are gone.
    const hasLostTerminals = noTerminals
      ? ![...this.#firstTimes.keys()].some(isTerminalId)
      : omittedIds.some((id) => isTerminalId(id) && !this.#firstTimes.has(id));
    return hasLostTerminals || this.list().some((file) => !this.#hadTranscript || !file.startsWith(HOOK_PREFIX));
  }

  /** The earlier form of a redacted event, if that hides more. */
  moreHidden(event: TraceEvent): TraceEvent | undefined {
    this.#redactedEvents ??= this.#readRedactedEvents();
    const earlier = this.#redactedEvents.get(event.id);
    if (!earlier || earlier.time !== event.time) return undefined;
    if (countMarks(earlier.json) <= countMarks(JSON.stringify(event))) return undefined;
    return parseEvent({ id: event.id, bytes: Buffer.from(earlier.json) });
  }

  #readRedactedEvents() {
    const events = new Map<string, { json: string; time: string | undefined }>();
    for (const line of this.#earlier?.lines() ?? []) {
      if (isTerminalId(line.id) || !line.bytes.includes("[REDACTED:")) continue;
      events.set(line.id, { json: line.bytes.toString(), time: timeOf(line) });
    }
    return events;
  }

  /** All that the file holds happened after all that was shared of it. */
  #wasBegunAgain(file: string): boolean {
    const lastTime = this.#lastTimes.get(file);
    const isRestartable = file === MAIN_PREFIX || file === HOOK_PREFIX;
    return (
      isRestartable && this.isUsed(file) && Boolean(lastTime) && (this.#firstTimes.get(file) ?? "") > (lastTime ?? "")
    );
  }
}

function supersede(event: TraceEvent, lastTime: string): TraceEvent {
  const id = supersededId(event.id, lastTime);
  return event.kind === "rewind" ? { ...event, id, from: supersededId(event.from, lastTime) } : { ...event, id };
}
