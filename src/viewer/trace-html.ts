/** Writes a trace as one self-contained page, which browser/trace/ draws. */

import type { Skipped, TraceEvent, TraceHeader } from "../trace/schema.ts";
import type { FeedUpdate } from "./feed.ts";
import { DATA_END, DATA_START, escapeData, PAGE_END, pageData, pageStart } from "./page.ts";
import { sessionName } from "./wording.ts";

/** Small enough that parsing a block never holds up the browser. */
const BLOCK_CHARACTERS = 60_000;

const block = (update: FeedUpdate) => pageData(update);

/** Yields the page in small pieces, in one pass and constant memory. The events must be redacted already. */
export function* traceHtml(trace: {
  header: TraceHeader;
  /** An event may be given as its JSON text. */
  events: Iterable<TraceEvent | string>;
  skipped?: Skipped;
}): Iterable<string> {
  yield pageStart({ bundle: "trace", title: sessionName(trace.header) }) + block({ header: trace.header });
  const [open, close] = [`${DATA_START}{"events":[`, `]}${DATA_END}`];
  let length = 0;
  for (const event of trace.events) {
    const json = typeof event === "string" ? event : JSON.stringify(event);
    yield length === 0 ? open : ",";
    yield escapeData(json);
    length += json.length;
    if (length < BLOCK_CHARACTERS) continue;
    yield close;
    length = 0;
  }
  yield (length > 0 ? close : "") + block({ status: "ended", skipped: trace.skipped }) + PAGE_END;
}
