/** Reads shared terminals as a reader of the page would. */

import { screenText } from "../../../src/screen/text.ts";
import type { TraceEvent } from "../../../src/trace/schema.ts";
import { ClipReader } from "../../../src/viewer/clip.ts";

export function ofKind<Kind extends TraceEvent["kind"]>(events: TraceEvent[], kind: Kind) {
  return events.filter((event): event is Extract<TraceEvent, { kind: Kind }> => event.kind === kind);
}

const readerOf = (parts: object[]) =>
  new ClipReader({ version: 1, parts: parts.map((part) => ({ ...part, glyphs: {} })) } as never);

export function frameAt(events: TraceEvent[], terminal: string, atMs: number) {
  return readerOf(ofKind(events, "terminal_screens").filter((part) => part.terminal === terminal)).frameAt(atMs);
}

/** The text of every screen, in order. */
export function allScreens(events: TraceEvent[]): string[] {
  return ofKind(events, "terminal_screens").flatMap((part) => {
    const reader = readerOf([part]);
    return part.steps.map(([atMs]) => screenText(reader.frameAt(atMs)?.lines ?? []));
  });
}

/** Each snapshot's call, and the text that it was handed. */
export function snapshots(events: TraceEvent[]): [callId: string | undefined, text: string][] {
  const calls = ofKind(events, "terminal_call").filter(({ snapshot }) => snapshot);
  return calls.map(({ callId, terminal, atMs }) => [callId, screenText(frameAt(events, terminal, atMs)?.lines ?? [])]);
}
