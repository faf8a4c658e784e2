import { readFileSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, test } from "vitest";
import { stopUploader } from "../../src/share/live/uploader.ts";
import { backUp, DATABASES, useDatabases } from "../server/databases.ts";
import { api, largeEvents, reply, serve } from "../server/serve.ts";
import { launchBrowser } from "../support/browser.ts";
import { trec } from "../support/cli.ts";
import { lacks } from "../support/programs.ts";
import { giveAway, plainSecret, playSession } from "./session.ts";

describe.skipIf(lacks("chromium"))("the hosted page", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
  const databases = useDatabases();

  async function visit(url: string) {
    const page = await browser.newPage();
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(url);
    return { page, requests, text: () => page.innerText("body"), status: () => statusOf(page) };
  }
  const statusOf = (page: Page) => page.getAttribute(".status", "data-status");

  test.concurrent("follows a live session through a server restart, and is cleared by unshare", async ({
    expect,
    onTestFinished,
  }) => {
    const server = await serve();
    const session = playSession();
    onTestFinished(() => stopUploader(session.id));
    const { url } = await session.share(["--live", "--server", server.url]);
    const { page, requests, text, status } = await visit(url);
    await expect.poll(status).toBe("live");
    session.say(`It printed ${plainSecret()} once.`);
    await expect.poll(text).toContain(plainSecret());

    await server.stop("SIGKILL");
    await expect.poll(status).toBe("reconnecting");
    session.say(giveAway(plainSecret()));
    await server.restart();
    await expect.poll(text).toContain("DB_PASSWORD");
    expect([await status(), (await text()).match(/It printed/g)?.length]).toEqual(["live", 1]);
    expect(await text()).not.toContain(plainSecret());

    for (const name of ["JSON", "Markdown"]) {
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
      expect(readFileSync(await download.path(), "utf8")).toContain("Fix the build.");
    }
    session.say("After the downloads.");
    await expect.poll(text).toContain("After the downloads.");
    await trec(["unshare", url]);
    await expect.poll(text).toContain("no longer shared");
    expect(await page.content()).not.toContain("Fix the build.");
    expect(requests.filter((request) => !request.startsWith(server.url))).toEqual([]);
  });

  test.concurrent.skipIf(lacks("initdb"))(
    "on one replica shows what is uploaded to another",
    async ({ expect, onTestFinished }) => {
      const session = playSession();
      onTestFinished(() => stopUploader(session.id));
      const database = await databases.create("PostgreSQL");
      const [one, two] = await Promise.all([serve({ database }), serve({ database })]);
      const { id } = await session.share(["--live", "--server", one.url]);
      const { text, status } = await visit(`${two.url}/s/${id}`);
      await expect.poll(status).toBe("live");
      session.say("Across replicas.");
      // Sooner than the ping, which would also bring it.
      await expect.poll(text, { timeout: 10_000 }).toContain("Across replicas.");
      await stopUploader(session.id);
      await expect.poll(status).toBe("ended");
    },
  );

  const restores = DATABASES.flatMap((name) => [1, 3, 5].map((regrown) => ({ name, regrown })));
  test.concurrent.for(restores)(
    "on $name, reloads after a restore that lost 3 entries and gained $regrown",
    async ({ name, regrown }, { expect }) => {
      const server = await serve({ database: await databases.create(name) });
      const { open, upload } = api(server.url, server.token);
      const id = await open({ live: true });
      await upload(id, 1, [reply("a1"), reply("a2")]);
      await server.stop();
      const restore = await backUp(server.database);
      const second = await server.restart();
      await upload(id, 2, [{ remove: "a2" }, reply("b1"), reply("b2")]);
      const { page, text, status } = await visit(`${server.url}/s/${id}`);
      const shown = async () => (await text()).match(/(?<=text of )\w+/g);
      await expect.poll(shown).toEqual(["a1", "b1", "b2"]);

      await page.context().setOffline(true);
      await second.stop();
      await expect.poll(status).toBe("reconnecting");
      await restore();
      await server.restart();
      const ids = Array.from({ length: regrown }, (_, i) => `c${i}`);
      await upload(
        id,
        2,
        ids.map((id) => reply(id)),
      );
      await page.context().setOffline(false);
      await expect.poll(shown).toEqual(["a1", "a2", ...ids]);
      await upload(id, 3, [reply("d1")]);
      await expect.poll(shown).toEqual(["a1", "a2", ...ids, "d1"]);
      await page.close();
    },
  );

  test.concurrent.for(DATABASES)(
    "on %s, says that a share is stuck and why, until it moves again",
    async (name, { expect }) => {
      const server = await serve({ database: await databases.create(name), flags: ["--quota-mb", "1"] });
      const { open, upload, call } = api(server.url, server.token);
      const [id, other] = [await open({ live: true }), await open()];
      await upload(other, 1, largeEvents(17));
      await upload(id, 1, [reply("a1")]);
      const early = await visit(`${server.url}/s/${id}`);
      await expect.poll(early.status).toBe("live");
      await upload(id, 2, largeEvents(1));
      const late = await visit(`${server.url}/s/${id}`);
      for (const { status, text } of [early, late]) {
        await expect.poll(status).toBe("stuck");
        expect(await text()).toContain("This share is stuck: the owner's quota on this server is full.");
      }
      await call("DELETE", `/shares/${other}`);
      await call("PATCH", `/shares/${id}`, { live: true });
      await upload(id, 3, [reply("a2")]);
      await expect.poll(late.status).toBe("live");
      expect(await late.text()).not.toMatch(/stuck/i);
    },
  );

  test.concurrent("loads in pages, drops a removed event, and says when the share has expired", async ({ expect }) => {
    const server = await serve();
    const { open, upload, call } = api(server.url, server.token);
    const id = await open();
    const events = Array.from({ length: 2500 }, (_, i) => reply(`e${10_000 + i}`));
    await upload(id, 1, events);
    const { page, requests, text, status } = await visit(`${server.url}/s/${id}#e12499`);
    await expect.poll(text).toContain("text of e12499");
    expect([await status(), requests.filter((url) => url.includes("/changes")).length]).toEqual(["ended", 3]);
    await upload(id, 2, [{ remove: "e12498" }]);
    await expect.poll(text).toMatch(/text of e12497\s+(?:#\s+)?text of e12499/);
    await call("PATCH", `/shares/${id}`, { expiresInMs: 100 });
    await expect.poll(text).toContain("no longer shared");
    expect((await page.reload())?.status()).toBe(404);
    await expect.poll(text).toContain("or have expired");
  });
});
