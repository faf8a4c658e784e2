/** Odd traces as Markdown, as ATIF, as a page's data and as the page's rows. */

import fc from "fast-check";
import { expect } from "vitest";
import { eventProblem } from "../../src/trace/shapes.ts";
import { listRows } from "../../src/viewer/browser/trace/select.ts";
import { ansiSpans } from "../../src/viewer/browser/trace/text/ansi.ts";
import { diffLines } from "../../src/viewer/browser/trace/text/diff-lines.ts";
import { Timeline } from "../../src/viewer/browser/trace/timeline.ts";
import { settleLines, stripEscapes } from "../../src/viewer/escapes.ts";
import { traceAtif } from "../../src/viewer/export/atif.ts";
import { traceMarkdown } from "../../src/viewer/export/markdown.ts";
import { traceHtml } from "../../src/viewer/trace-html.ts";
import { fuzz, mutatedJson } from "../support/fuzz.ts";
import { HOSTILE_EVENTS, injected, trusting } from "../viewer/hostile.ts";
import { DEMO, HEADER, prompt, reply, shell, thread } from "../viewer/sessions.ts";

const write = (writer, events) => [...writer({ header: HEADER, events })].join("");
const numbered = (events) => events.map((event, i) => ({ ...event, id: `e${1000 + i}` }));

const name = fc.constantFrom(undefined, "a", "b", "c");
/** Calls, scripts, subagents and rewinds that refer to each other in any way. */
const tangled = fc
  .array(fc.record({ event: fc.constantFrom(...DEMO), agent: name, callId: name, parentCallId: name }), {
    size: "medium",
  })
  .map((drafts) =>
    drafts.map(({ event, ...links }) => JSON.parse(JSON.stringify({ ...event, from: "e1003", ...links }))),
  );
const damaged = mutatedJson([DEMO, HOSTILE_EVENTS]).map((events) => [events].flat());
const anyEvents = fc.oneof(tangled, damaged).map(numbered);
const validEvents = anyEvents.map((events) => events.filter((event) => !eventProblem(event)));

fuzz("Markdown of any valid trace holds no markup but its own", validEvents, (events) => {
  const markdown = write(traceMarkdown, events);
  expect(injected(markdown)).toEqual([]);
  expect(markdown).not.toMatch(/[\x1b\x07\u202e]/);
});

fuzz("ATIF of any valid trace is JSON, with each prompt once", validEvents, (events) => {
  const stepsOf = ({ steps, subagent_trajectories = [] }) => [...steps, ...subagent_trajectories.flatMap(stepsOf)];
  const ids = stepsOf(JSON.parse(write(traceAtif, events))).map(({ extra }) => extra?.event_id);
  for (const { id, kind } of events) if (kind === "prompt") expect(ids.filter((other) => other === id)).toEqual([id]);
});

fuzz("a page's data holds any events whole, and no text ends its block", anyEvents, (events) => {
  const data = write(traceHtml, events)
    .split(/<\/script/i)
    .slice(1, -1);
  expect(data.join()).not.toContain("<!--");
  const blocks = data.map((block) => JSON.parse(block.slice(block.indexOf("{"))));
  expect(blocks.flatMap((block) => block.events ?? [])).toEqual(events);
});

fuzz("the page lists the same rows however any events arrive", fc.tuple(anyEvents, fc.nat(40)), ([events, cut]) => {
  const listed = (...batches) => {
    const timeline = new Timeline();
    for (const batch of batches) {
      timeline.add(batch);
      timeline.settle();
    }
    return listRows(timeline.roots, "Everything", true).map(({ event }) => event.id);
  };
  const whole = listed(events);
  expect(new Set(whole).size).toBe(whole.length);
  expect(listed(events.slice(0, cut), events.slice(cut))).toEqual(whole);
  expect(listed(events.slice(cut), events.slice(0, cut))).toEqual(whole);
});

const unit = fc.constantFrom(
  ..."` ``` ~~~ \\ | ! [a] < img> <!-- </details> (javascript:x) (https://a.invalid) http://a.invalid/".split(" "),
  ...["\n", "\r", "\n\n", " ", "    ", "\t", "> ", "- ", "1. ", "\n-|-\n", ": javascript:x", "<img src=x>"],
  ...["\x1b[0m", "\x1b", "\x1b]", "\u2028", "\n-", "\n+", "_", "$"],
);
const markup = fc.string({ unit, maxLength: 14, size: "max" });
const sessionOf = (text: string) => {
  const plan = { kind: "plan", text, steps: [{ text, status: "pending" }] };
  return thread([prompt(text), reply(text), reply(text), plan, ...shell("c", text, text), prompt("")]);
};

fuzz(
  "no text injects anything into Markdown, or swallows what follows it",
  markup,
  (text) => {
    const markdown = write(traceMarkdown, sessionOf(text));
    expect(injected(markdown)).toEqual([]);
    const html = trusting.render(markdown);
    expect(html.match(/<\/details>/g)).toHaveLength(1);
    expect(html).toContain("</details>\n<h2>Prompt 2</h2>");
  },
  1000,
);

fuzz(
  "an event's worth of any repeated text is written and drawn whole",
  fc.string({ unit, minLength: 1, maxLength: 3 }),
  (piece) => {
    const text = piece.repeat(60_000 / piece.length);
    expect(write(traceMarkdown, sessionOf(text))).toContain("## Prompt 2");
    expect(
      ansiSpans(settleLines(text))
        .map((span) => span.text)
        .join(""),
    ).toBe(stripEscapes(settleLines(text)));
    expect(diffLines(text, "md")).toHaveLength(text.split("\n").length);
  },
  5,
);
