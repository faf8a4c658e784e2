import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { openTrace } from "../../src/agents/open-trace.ts";
import { compareIds } from "../../src/trace/order.ts";
import { writeRecords } from "./native.ts";

/** A new folder inside the test file's scratch home. */
export const scratch = () => mkdtempSync(join(process.env.HOME, "case-"));

export function read(source) {
  const { header, events, skipped } = openTrace(source);
  return { header, events: [...events], skipped };
}

export const importRecords = (records) => read({ native: writeRecords(join(scratch(), "native.jsonl"), records) });

/** The events of these kinds, less their ids and times. */
export function only(events, ...kinds) {
  return events.filter(({ kind }) => kinds.includes(kind)).map(({ id, time, ...rest }) => rest);
}

export const texts = (events, kind) => only(events, kind).map(({ text }) => text);

/** What a live reader makes of events in the order of their arrival: the last event of each id, sorted. */
export function settleEvents(arrived) {
  const byId = new Map(arrived.map((event) => [event.id, event]));
  return [...byId.values()].sort((a, b) => compareIds(a.id, b.id));
}
