import { gunzipSync } from "node:zlib";
import type { Browser, Route } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { callKeeper } from "../../../src/control/keeper/call.ts";
import { stopUploader } from "../../../src/share/live/uploader.ts";
import { api, serve, stopServers } from "../../server/serve.ts";
import { startProxy } from "../../share/proxy.ts";
import { vendorKey } from "../../share/session.ts";
import { launchBrowser } from "../../support/browser.ts";
import { trec } from "../../support/cli.ts";
import { scratch } from "../../support/isolate.ts";
import { closeSessionsAfterEach, json, ok } from "../../support/named.ts";
import { lacks } from "../../support/programs.ts";
import { scratchFile } from "../../support/recordings.ts";
import { playAgent } from "./agent.ts";
import { allScreens, ofKind } from "./screens.ts";

describe.skipIf(lacks("chromium") || lacks("vim"))("terminals on the hosted page", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => Promise.all([browser.close(), stopServers()]));
  closeSessionsAfterEach();

  test("a live page shows vim beside the calls that saw it, and no request holds a typed key", async ({
    onTestFinished,
  }) => {
    const server = await serve();
    const proxy = await startProxy(server.url);
    const agent = playAgent({ cwd: scratch() });
    onTestFinished(() => stopUploader(agent.id).then(proxy.close));
    const target = ["--server", proxy.url, "--token", server.token];
    const { id } = await agent.share(["--live", ...target]);
    const page = await browser.newPage();
    await page.goto(`${server.url}/s/${id}`);
    const call = (command: string) =>
      page.locator("article", { has: page.locator(".fold-line", { hasText: command }) });
    const beside = (command: string) => call(command).locator(".snapshot .trec-text").allTextContents();
    const player = () => page.textContent(".dock .trec-text");

    await agent.trec(
      "launch",
      "--name",
      "ed",
      "--cols",
      "30",
      "--rows",
      "8",
      "--",
      "vim",
      "--clean",
      "-n",
      "notes.txt",
    );
    await agent.trec("send", "ed", "text:iFirst line", "escape");
    await agent.trec("snapshot", "ed", "--out", "one.txt");
    await expect.poll(() => beside("one.txt")).toEqual([expect.stringMatching(/^First line~/)]);

    // The key comes in two halves, by calls that the transcript does not hold, and the page is up to date in between.
    const type = (text: string) => trec(["send", "ed", `text:${text}`, "--pace-ms", "30"], { env: agent.env });
    await type(`oSecond ${vendorKey().slice(0, 14)}`);
    await agent.trec("snapshot", "ed", "--out", "two.txt");
    await expect.poll(() => beside("two.txt")).toEqual([expect.stringMatching(/^First lineSecond \[REDACTED\]•{4}~/)]);
    await type(`${vendorKey().slice(14)} end`);
    await agent.trec("snapshot", "ed", "--out", "three.txt");
    await expect.poll(() => beside("three.txt")).toEqual([expect.stringMatching(/[•\]] end/)]);
    expect([await beside("one.txt"), await beside("trec send")]).toEqual([[expect.not.stringContaining("Second")], []]);

    await call("three.txt").getByRole("button", { name: "Open in player" }).click();
    await expect.poll(player).toContain(" end");
    await call("trec send").locator(".fold-line").click();
    await expect.poll(player).toMatch(/^First line~/);

    const bodies = proxy.uploads().map(({ body, headers }) => (headers["content-encoding"] ? gunzipSync(body) : body));
    const entries = bodies.flatMap((body) => body.toString().trimEnd().split("\n")).map((line) => JSON.parse(line));
    const sent = bodies.join() + allScreens(entries).join().replaceAll("\n", "");
    const parts = Array.from({ length: 32 }, (_, i) => vendorKey().slice(4 + i, 9 + i));
    expect([sent.includes("Second"), parts.filter((part) => sent.includes(part))]).toEqual([true, []]);

    await agent.share(["--live", "--no-terminals", ...target]);
    await expect.poll(() => page.locator(".snapshot, .dock").count()).toBe(0);
    await expect.poll(async () => ofKind(await api(server.url).events(id), "terminal_screens")).toEqual([]);
  });

  test("a live page shows a failed wait's screen under its call, uploads none of a person's text, and comes to rest", async ({
    onTestFinished,
  }) => {
    const server = await serve();
    const proxy = await startProxy(server.url);
    const agent = playAgent({ cwd: scratch() });
    onTestFinished(() => stopUploader(agent.id).then(proxy.close));
    const { id, url } = await agent.share(["--live", "--server", proxy.url, "--token", server.token]);
    const page = await browser.newPage();
    await page.goto(`${server.url}/s/${id}`);
    agent.say(`Shared at ${url}`);
    await agent.trec(
      "launch",
      "--name",
      "ed",
      "--cols",
      "50",
      "--rows",
      "8",
      "--",
      "vim",
      "--clean",
      "-n",
      "notes.txt",
    );
    await agent.trec("send", "ed", "wait:notes.txt", "text:iFirst line", "wait:1,11", "escape", "wait:1,10");
    await callKeeper("ed", "input", { session: "ed", bytes: Buffer.from("omy own words").toString("base64") });
    await ok("wait", "ed", "my own words");
    const { end } = agent.begin("Bash", { command: "trec wait ed Saved" });
    end((await trec(["wait", "ed", "Saved", "--timeout-ms", "20"], { env: agent.env })).stderr);

    const call = page.locator("article", { has: page.locator(".fold-line", { hasText: "trec wait" }) });
    await expect.poll(() => call.locator(".snapshot .trec-text").textContent()).toMatch(/^First line░{12}~/);
    await call.locator(".fold-line").click();
    await expect.poll(() => call.textContent()).toContain("did not appear");
    const sent = () =>
      proxy.uploads().map(({ body, headers }) => String(headers["content-encoding"] ? gunzipSync(body) : body));
    expect(sent().join()).not.toMatch(new RegExp(`own words|${id}`));
    const earlier = sent().length;
    agent.say("The end.");
    await expect.poll(() => page.textContent("body")).toContain("The end.");
    expect(sent().slice(earlier).join()).not.toContain("Shared at");
  });

  test("a cast is shared alone as a player, listed, and deleted", async () => {
    const server = await serve();
    const lines = [
      { version: 2, width: 60, height: 4, title: "Deploy" },
      [0.1, "o", `token ${vendorKey()}\r\n`],
      [0.3, "o", "done"],
    ];
    const cast = scratchFile("deploy.cast", lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    const { url } = await json("share", "--recording", cast, "--server", server.url);
    const page = await browser.newPage();
    const heldRequest = new Promise<Route>((resolve) => void page.route(/\/changes\?/, resolve, { times: 1 }));
    await page.goto(url);
    const changes = await heldRequest;
    expect([await page.title(), (await page.innerText("body")).trim()]).toEqual(["Terminal recording", "Loading…"]);
    await changes.continue();
    await expect.poll(() => page.textContent(".trec-text")).toMatch(/^token \[REDACTED:github-token#\d+\]•+done$/);
    expect(await page.title()).toBe("Deploy");
    expect(await json("share", "--recording", cast, "--server", server.url)).toMatchObject({ url, added: 0 });
    expect((await json("shares", "--server", server.url)).shares).toMatchObject([{ url, kind: "recording" }]);
    await ok("unshare", url);
    await expect.poll(() => page.innerText("body")).toContain("no longer shared");
  });
});
