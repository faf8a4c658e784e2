/** The trace page: how fast it is written, how soon it opens, and how smoothly it scrolls. */

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { writeTraceFile } from "../src/trace/file.ts";
import type { TraceEvent } from "../src/trace/schema.ts";
import { listRows } from "../src/viewer/browser/trace/select.ts";
import { Timeline } from "../src/viewer/browser/trace/timeline.ts";
import { launchBrowser } from "../test/support/browser.ts";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { lacks } from "../test/support/programs.ts";
import { HEADER, longSession } from "../test/viewer/sessions.ts";
import { command, compare, median, NODE_START, report } from "./measure.ts";

const CASES = [
  { name: "500 events", events: 500, outputLines: 6 },
  { name: "50,000 events", events: 50_000, outputLines: 6 },
  { name: "50,000 events with long outputs", events: 50_000, outputLines: 170 },
];

/** These run in the page. They are strings because this file is not checked against the DOM's types. */
const FIRST_ROW = `new MutationObserver(() => {
  if (document.querySelector(".row")) window.firstRowMs ??= performance.now();
  if (document.querySelector("main[aria-busy=false]")) window.wholeMs ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributes: true })`;

/** The time between frames while `step` runs once in each. */
const frames = (count: number, step: string) => `(async () => {
  const times = [];
  for (let i = 0, last = await new Promise(requestAnimationFrame); i < ${count}; i++) {
    ${step};
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - last);
    last = performance.now();
  }
  return times;
})()`;

const MOVES = {
  "scrolling at 100 px a frame": frames(300, "scrollBy(0, 100)"),
  "jumping far each frame": frames(60, "scrollTo(0, (((i * 37) % 61) / 61) * document.body.scrollHeight)"),
  "holding j": frames(120, `document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "j", bubbles: true }))`),
};

const SEARCH = `(async () => {
  const start = performance.now();
  const input = Object.assign(document.querySelector("#search"), { value: "case 5 of suite-20." });
  input.dispatchEvent(new InputEvent("input"));
  input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
})()`;

async function read(browser: Browser, name: string, file: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(FIRST_ROW);
  await page.goto(pathToFileURL(file).href);
  await page.waitForFunction("window.wholeMs");
  const [firstMs, wholeMs] = (await page.evaluate<number[]>("[firstRowMs, wholeMs]")).map(Math.round);
  report(`open, ${name}`, `first rows ${firstMs} ms, all ${wholeMs} ms`);
  for (const [move, script] of Object.entries(MOVES)) {
    const times = (await page.evaluate<number[]>(script)).sort((a, b) => a - b);
    const slow = times[Math.floor(times.length * 0.95)] ?? 0;
    report(`${move}, ${name}`, `frames of ${median(times).toFixed(1)} ms, 95th percentile ${slow.toFixed(1)} ms`);
  }
  report(`search, ${name}`, `${Math.round(await page.evaluate<number>(SEARCH))} ms`);
  await page.close();
}

/** What a live update costs before drawing: an event that extends the trace, and one that replaces an early one. */
function update(): void {
  const events = longSession(50_100);
  const timeline = new Timeline();
  const time = (batch: TraceEvent[]) => {
    const start = performance.now();
    timeline.add(batch);
    timeline.settle();
    listRows(timeline.roots, "Everything");
    return performance.now() - start;
  };
  time(events.slice(0, 50_000));
  const each = (some: TraceEvent[]) => median(some.map((event) => time([event]))).toFixed(1);
  report(
    "live update, 50,000 events",
    `append ${each(events.slice(50_000))} ms, replace ${each(events.slice(0, 11))} ms`,
  );
}

export default async function benchPage(): Promise<void> {
  const folder = scratch();
  const trace = join(folder, "trace.json");
  const browser = lacks("chromium") ? undefined : await launchBrowser();
  for (const { name, events, outputLines } of CASES) {
    const skipped = { malformed: 0, unknown: 0, unfinished: 0 };
    await writeTraceFile(trace, { header: HEADER, events: longSession(events, outputLines), skipped });
    const render = (format: string) =>
      command([
        process.execPath,
        TREC,
        "render",
        "--trace",
        trace,
        "--format",
        format,
        "--out",
        join(folder, `out.${format}`),
      ]);
    for (const format of ["html", "markdown", "atif"]) {
      await compare(`render ${format}, ${name}`, { trec: render(format), node: NODE_START }, 3);
    }
    if (browser) await read(browser, name, join(folder, "out.html"));
  }
  await browser?.close();
  update();
}
