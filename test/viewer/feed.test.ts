import { describe, expect, test } from "vitest";
import { listRows } from "../../src/viewer/browser/trace/select.ts";
import { Timeline } from "../../src/viewer/browser/trace/timeline.ts";
import { lacks } from "../support/programs.ts";
import { drawn, isOnScreen, placeOf, textsOf, usePages } from "./pages.ts";
import { DEMO, HEADER, longSession, prompt, shell, thread } from "./sessions.ts";

test("hooks of one instant keep their order, and a subagent that is opened again is listed once", () => {
  const timeline = new Timeline();
  const hooks = ["r.a1", "r.a2"].map((id) => ({ id, kind: "hook", name: id }));
  const [first, second] = thread([{ kind: "subagent", callId: "c" }, { kind: "subagent" }], "x");
  for (const events of [[...thread(shell("c", "spawn", "")), ...hooks, first], [second]]) {
    timeline.add(events);
    timeline.settle();
  }
  expect(listRows(timeline.roots, "Everything").map(({ event }) => event.id)).toEqual(["a1", "s.x.a2", "r.a1", "r.a2"]);
});

describe.skipIf(lacks("chromium"))("a long or growing trace", () => {
  const { open, openFeed } = usePages();
  const distanceToEnd = (page) => page.evaluate(() => document.documentElement.scrollHeight - scrollY - innerHeight);

  test("draws few of 50,000 events, yet links, search, the outline and the end reach them all", async () => {
    const events = longSession(50_000);
    const middle = events[25_000].id;
    const page = await open(events, { hash: `#${middle}` });
    expect(await placeOf(page)).toEqual({ id: middle, top: 64 });
    expect(await textsOf(page, "nav [aria-current] .subject")).toEqual(["Task 1251: tidy module 1250."]);
    expect(await page.locator("#app *").count()).toBeLessThan(4000);

    await page.getByRole("textbox").fill("case 5 of suite-2400.");
    await expect.poll(() => textsOf(page, "output")).toEqual(["1 of 5"]);
    expect(await textsOf(page, ".row[aria-current] .subject")).toEqual(["npm test -- m2400/1"]);
    expect(await isOnScreen(page, ".row[aria-current] .terminal")).toBe(true);

    await page.keyboard.press("Escape");
    await page.keyboard.press("G");
    await expect.poll(() => page.getByText("const n = 2499;").isVisible()).toBe(true);
    expect(await isOnScreen(page, ".last")).toBe(true);
  });

  test("scrolling up into rows that were never measured moves the text by exactly the scrolled distance", async () => {
    const events = longSession(4000);
    const page = await open(events, { hash: `#${events[3000].id}` });
    for (let step = 0; step < 12; step++) {
      const { id, top } = await placeOf(page);
      await page.evaluate(() => scrollBy(0, -400));
      await drawn(page);
      const box = await page.locator(`[data-id="${id}"]`).boundingBox();
      expect(Math.abs(box.y - top - 400)).toBeLessThan(2);
    }
  });

  test("follows new events only while the reader is at the end", async () => {
    const events = longSession(2000);
    const { page, send } = await openFeed();
    await send({ header: HEADER, events: events.slice(0, 1000), status: "live" });
    await send({ events: events.slice(1000, 1100) });
    expect(await page.evaluate(() => scrollY)).toBe(0);

    await page.getByRole("button", { name: "Follow" }).click();
    await send({ events: events.slice(1100, 1500) });
    await expect.poll(() => page.getByText("const n = 74;").isVisible()).toBe(true);
    expect(await distanceToEnd(page)).toBeLessThan(2);

    await page.evaluate(() => scrollBy(0, -900));
    await drawn(page);
    const place = await placeOf(page);
    const grown = { ...events[1400], text: "Longer.\n\n".repeat(9) };
    await send({ events: [...events.slice(1500), grown] });
    await expect.poll(() => textsOf(page, ".figures .value")).toContain("600");
    expect(await placeOf(page)).toEqual(place);
  });

  test("replaces an event in place, keeping its fold, and completes a running call", async () => {
    const [asked, started, result] = thread([prompt("Go."), ...shell("c", "deploy hunter2", "refused", 3)]);
    const { page, send } = await openFeed();
    await send({ header: HEADER, events: [asked, started], status: "live" });
    await page.getByRole("button", { name: "Run deploy hunter2 running…" }).click();
    await send({ events: [result, { ...started, target: "deploy [REDACTED:password]", input: {} }] });
    await expect.poll(() => textsOf(page, ".fold-line")).toEqual(["Run deploy [REDACTED:password] exit 3"]);
    expect(await textsOf(page, ".terminal")).toEqual(["refused"]);
    expect(await page.content()).not.toContain("hunter2");
  });

  test("ends up the same whatever order events come in, and however often", async () => {
    const { page, send } = await openFeed();
    await send({ header: HEADER, status: "live" });
    for (const start of [30, 10, 0, 20, 5]) await send({ events: DEMO.slice(start, start + 10).reverse() });
    await send({ status: "ended" });
    const whole = await open(DEMO);
    await expect.poll(() => textsOf(page, ".summary, .row")).toEqual(await textsOf(whole, ".summary, .row"));
  });

  test("offers downloads, and takes everything off the page when the trace is deleted", async () => {
    const { page, send } = await openFeed();
    await send({ header: HEADER, events: DEMO, status: "live", downloads: [{ label: "JSON", href: "trace.json" }] });
    expect(await page.getByRole("link", { name: "JSON" }).getAttribute("href")).toBe("trace.json");
    expect(await textsOf(page, ".status")).toEqual(["Live"]);
    await send({ status: "deleted" });
    await expect.poll(() => textsOf(page, "h1")).toEqual(["This session is private, or no longer shared"]);
    expect(`${await page.title()} ${await page.locator("#app").textContent()}`).not.toMatch(/cart/i);
  });
});
