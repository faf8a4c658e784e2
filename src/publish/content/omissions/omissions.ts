/** Leaves out of a session the turns and events that the user chose, and puts markers in their place. */

import { filePrefixOf } from "../../../trace/order.ts";
import type { OmittedEvent, TraceEvent, TraceHeader } from "../../../trace/schema.ts";
import { headline } from "../../../trace/summary.ts";
import { isTerminalEvent } from "../../../trace/terminal-events.ts";
import type { TraceRedactor } from "../../redact/events.ts";
import type { Terminals } from "../../terminals/terminals.ts";
import type { Omission } from "../choices.ts";
import { isTerminalId } from "../event-ids.ts";
import { findCoverage } from "./coverage.ts";
import { markerFor, placeMarkers } from "./markers.ts";
import { contentDigest, type OutlineItem, outlineItem, outlineOf, type SessionOutline } from "./outline.ts";
import { findOwnLines, type TimedEvent } from "./repeats.ts";
import { type OmitRequest, resolveRequest } from "./request.ts";
import { findOmittedWork, terminalsShowing } from "./screens.ts";

export interface OmissionSources {
  header: TraceHeader;
  /** All that would be shared without the omissions, unredacted where it can be. Recorded terminals are not among it. */
  events(): Iterable<TraceEvent>;
  redactor: TraceRedactor;
  /** The session's recorded terminals. */
  terminals: Terminals | undefined;
  /** Whether a finished terminal was made while this event was shared, so that it may show the event's screens. */
  wasMadeWith(terminalId: string, item: OutlineItem): boolean;
}

/** Call `settle`, and then `apply` to each event. A live share repeats this as the session grows. */
export class Omissions {
  /** What the request named. Known after `settle`. */
  added: Omission[] = [];
  /** Changes when `apply` may give something else for an event that it has had. */
  version = "";
  readonly #stored: Omission[];
  readonly #request: OmitRequest;
  #leftOutIds = new Set<string>();
  #markers = new Map<string, OmittedEvent>();

  constructor(stored: Omission[], request: OmitRequest = { prompts: [], events: [] }) {
    this.#stored = stored;
    this.#request = request;
  }

  get isActive(): boolean {
    return this.#stored.length + this.#request.prompts.length + this.#request.events.length > 0;
  }

  /** Works out what is left out. Tells the terminals to cut its screens, and the redactor to hide its lines elsewhere. */
  settle(sources: OmissionSources): void {
    if (!this.isActive) return;
    const outline = this.#outline(sources.events());
    this.added = this.#resolveRequest(outline, sources);
    const all = [...this.#stored, ...this.added];
    const ofEvents = all.filter(({ id }) => !isTerminalId(id));
    const coverage = findCoverage(outline, ofEvents);
    const leftOut = [...all.filter(({ id }) => isTerminalId(id)), ...coverage.covered, ...coverage.derived];
    this.#leftOutIds = new Set([...leftOut.map(({ id }) => id), ...uncutTerminals(outline, coverage.chosen, sources)]);
    this.#markers = new Map(placeMarkers(outline, coverage).map((marker) => [marker.id, marker]));
    this.version = [...this.#leftOutIds, ...this.#markers.keys()].join();

    const items = new Map(outline.items.map((item) => [item.id, item]));
    function* timed(isWanted: (item: OutlineItem) => boolean): Generator<TimedEvent> {
      for (const event of sources.events()) {
        const item = items.get(event.id);
        if (item && !isTerminalEvent(event) && isWanted(item)) yield [event, item.timeMs];
      }
    }
    const screenLines = sources.terminals?.omit(findOmittedWork(outline, coverage)) ?? [];
    function* omitted(): Generator<TimedEvent> {
      yield* timed((item) => coverage.covered.has(item) && item.kind !== "hook");
      for (const [text, timeMs] of screenLines) yield [{ id: "screen", kind: "reply", text }, timeMs];
    }
    const { strings } = sources.redactor;
    const shown = timed(({ id }) => !this.covers(id));
    const redact = (text: string) => strings.redact(text);
    strings.takeOut(findOwnLines({ header: sources.header, omitted: omitted(), shown, redact }));
  }

  /** Whether the event is left out, or has a marker in its place. */
  covers(id: string): boolean {
    return this.#leftOutIds.has(isTerminalId(id) ? filePrefixOf(id) : id);
  }

  /** The event itself, its marker, or nothing. */
  apply(event: TraceEvent): TraceEvent | undefined {
    if (!this.covers(event.id)) return event;
    const isWholeTerminal = isTerminalId(event.id) && event.id === filePrefixOf(event.id);
    return isWholeTerminal ? markerFor(event, "terminal") : this.#markers.get(event.id);
  }

  #outline(events: Iterable<TraceEvent>): SessionOutline {
    // Only an event that an omission may name needs a digest.
    const kinds = new Set(["prompt", ...this.#stored.map(({ kind }) => kind)]);
    const ids = new Set(this.#request.events.map(({ id }) => id));
    const items = new Map<string, OutlineItem>();
    for (const event of events) {
      const mayBeNamed = kinds.has(event.kind) || ids.has(event.id);
      items.set(event.id, outlineItem(event, mayBeNamed ? contentDigest(event) : undefined));
    }
    return outlineOf(items.values());
  }

  #resolveRequest(outline: SessionOutline, { events, terminals, redactor }: OmissionSources): Omission[] {
    const headlines = (ids: string[]) => {
      const [wanted, found] = [new Set(ids), new Map<string, string>()];
      for (const event of events()) {
        if (event.kind !== "prompt" || !wanted.has(event.id)) continue;
        found.set(event.id, headline(redactor.strings.redact(event.text)));
      }
      return found;
    };
    const terminalIds = [
      ...new Set([...(terminals?.ids ?? []), ...outline.terminals.map(({ id }) => filePrefixOf(id))]),
    ];
    return resolveRequest(this.#request, { outline, terminalIds, headlines });
  }
}

/** The finished terminals that may show work which was left out after they were made. */
function uncutTerminals(
  outline: SessionOutline,
  chosen: Map<OutlineItem, Omission["scope"]>,
  { wasMadeWith }: OmissionSources,
): string[] {
  const ids = new Set(outline.terminals.map(({ id }) => filePrefixOf(id)));
  return [...ids].flatMap((id) => {
    const items = outline.terminals.filter((item) => filePrefixOf(item.id) === id);
    const later = [...chosen].flatMap(([item, scope]) => (wasMadeWith(id, item) ? { ...item, scope } : []));
    return later.length > 0 ? terminalsShowing(items, outline, findCoverage(outline, later)) : [];
  });
}
