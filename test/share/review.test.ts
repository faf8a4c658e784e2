/** `share --review`, in Chromium and as plain requests. */

import { existsSync } from "node:fs";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { homePath } from "../../src/home/paths.ts";
import { api, hostedTrace, type Server, serve, stopServers, until } from "../server/serve.ts";
import { launchBrowser } from "../support/browser.ts";
import { startTrec } from "../support/cli.ts";
import { lacks } from "../support/programs.ts";
import { giveAway, type PlayedSession, plainSecret, playSession, vendorKey } from "./session.ts";

let server: Server;
beforeAll(async () => {
  server = await serve();
  process.env.TREC_SERVER = server.url;
});
afterAll(stopServers);

async function startReview({ id }: PlayedSession, ...flags: string[]) {
  const running = startTrec(["share", "--native-session-id", id, "--review", "--json", ...flags]);
  onTestFinished(() => void running.child.kill());
  const address = await until("the review's address", () => /^http:\S+(?=\n)/m.exec(running.output.stderr)?.[0]);
  return { ...running, address };
}

async function expectNothingKept({ id }: PlayedSession): Promise<void> {
  expect((await api(server.url, server.token).call("GET", `/shares?key=${id}`)).body.shares).toEqual([]);
  expect(["choices.json", "trace.json"].filter((name) => existsSync(homePath("shares", id, name)))).toEqual([]);
}

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());

  async function open(address: string) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    onTestFinished(() => page.close());
    await page.goto(address);
    const press = (name: string, within = page.locator("body")) =>
      within.getByRole("button", { name, exact: true }).click();
    return { page, press, text: () => page.locator("main").innerText() };
  }

  test("the user leaves out, hides, restores and undoes, and publishes just what they saw", async () => {
    const session = playSession();
    session.say(`Acme gave ${vendorKey()} and said ${giveAway(plainSecret())}`);
    session.say("A remark to drop.");
    session.write(session.records.user("Draft the offer for Bluebird."));
    session.say("It is drafted.");
    const review = await startReview(session);
    const { page, press, text } = await open(review.address);
    const row = (content: string) => page.locator("article", { hasText: content });
    const item = (content: string) => page.locator(".review li", { hasText: content });
    await item(vendorKey()).waitFor();
    expect(await text()).not.toContain(vendorKey());

    await press("Leave out this turn", row("Bluebird"));
    await expect.poll(text).toContain("A prompt and its turn were left out");
    await press("Leave out", row("A remark"));
    await expect.poll(text).not.toContain("A remark");
    await press("Undo", item("A remark"));
    await expect.poll(text).toContain("A remark");
    await row("Acme gave")
      .locator("p")
      .first()
      .dblclick({ position: { x: 8, y: 10 } });
    await expect.poll(() => page.getByLabel("Text to hide").inputValue()).toBe("Acme");
    await press("Hide everywhere");
    await press("Restore", item(plainSecret()));
    await expect.poll(text).toContain(plainSecret());
    await page.reload();
    for (const change of ["Hid Acme", `Restored ${plainSecret()}`, "Left out Prompt 2"]) await item(change).waitFor();
    await expectNothingKept(session);

    session.write(session.records.user("Typed during the review."));
    await press("Publish");
    const { status, stdout } = await review.done;
    const { url } = JSON.parse(stdout);
    await page.getByRole("link", { name: url }).waitFor();
    const published = await hostedTrace(url);
    expect([status, published.includes("Typed during")]).toEqual([0, false]);
    for (const trace of [published, await session.expected()]) {
      expect(trace).not.toMatch(new RegExp(`Bluebird|drafted|Acme|${vendorKey()}`));
      expect(trace).toMatch(new RegExp(`${plainSecret()}.*A remark`, "s"));
    }
    await session.share(["--reset"]);
    expect(await hostedTrace(url)).not.toContain(plainSecret());
  });

  test("a doubtful string is listed apart, and can be hidden where it still shows", async () => {
    const session = playSession();
    session.say("the password is chocolate. I like chocolate");
    const { page, press, text } = await open((await startReview(session, "--local")).address);
    const doubtful = page.getByRole("region", { name: "Doubtful" }).locator("li", { hasText: "chocolate" });
    await press("Hide", doubtful);
    await expect.poll(text).toMatch(/I like .*taken-out/s);
    expect(await text()).not.toContain("chocolate");
  });

  test("cancelling sends nothing and keeps no choice", async () => {
    const session = playSession();
    const review = await startReview(session, "--hide", "build");
    const { page, press, text } = await open(review.address);
    await expect.poll(text).toMatch(/Fix the .*taken-out/s);
    await press("Leave out this turn");
    await press("Cancel");
    await page.getByRole("heading", { name: "Cancelled" }).waitFor();
    const { status, stdout } = await review.done;
    expect([status, JSON.parse(stdout).error.code]).toEqual([3, "cancelled"]);
    await expectNothingKept(session);
  });
});

test("the address works once, and only the page that it gave can read or publish", async () => {
  const session = playSession();
  const { address, child, done } = await startReview(session);
  expect((await fetch(new URL("/", address))).status).toBe(404);
  const Cookie = (await fetch(address)).headers.get("Set-Cookie")?.split(";")[0] ?? "";
  const post = async (action: string, body: object, headers: object = { Cookie }) => {
    const options = { method: "POST", headers: { "Content-Type": "application/json", ...headers } };
    return (await fetch(address + action, { ...options, body: JSON.stringify(body) })).status;
  };
  expect({
    again: (await fetch(address)).status,
    noCookie: await post("start", {}, {}),
    asForm: await post("publish", { revision: 0 }, { Cookie, "Content-Type": "text/plain" }),
    badChoices: await post("preview", { omit: "all" }),
    otherVersion: await post("publish", { revision: 7 }),
    own: await post("start", {}),
  }).toEqual({ again: 404, noCookie: 404, asForm: 404, badChoices: 400, otherVersion: 400, own: 200 });
  child.kill("SIGINT");
  expect((await done).status).toBe(130);
  await expectNothingKept(session);
});
