/** Signing in and the front page, in Chromium: straight to the server, and through nginx. */

import { randomUUID } from "node:crypto";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { playSession } from "../share/session.ts";
import { launchBrowser } from "../support/browser.ts";
import { trec } from "../support/cli.ts";
import { lacks } from "../support/programs.ts";
import { sharePrompts } from "./members.ts";
import { startNginx } from "./nginx.ts";
import { serve, stopServers } from "./serve.ts";

describe.skipIf(lacks("chromium"))("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(async () => {
    await browser.close();
    await stopServers();
  });

  async function visit(url: string, options: BrowserContextOptions = {}): Promise<Page> {
    // nginx's certificate signs itself.
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...options });
    onTestFinished(() => context.close());
    const page = await context.newPage();
    await page.goto(url);
    return page;
  }
  const shows = (page: Page, text: string) => page.getByText(text).first().waitFor();
  const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
  const titles = (page: Page) => page.locator(".shares b").allTextContents();
  const signInLink = async (server: string, env: Record<string, string>) =>
    (await trec(["login", "--browser", "--server", server], { env })).stdout.trim();

  test("a member signs in once, lists, searches, reads and signs out", async () => {
    const server = await serve();
    const member = await server.addToken("laptop");
    const markup = '<img src=x onerror="document.title=1">';
    const id = await sharePrompts(server, server.token, { private: true }, "Plan the merger", "Ask the auditors");
    await sharePrompts(server, server.token, { private: true }, markup);
    await sharePrompts(server, server.token, {}, "Another's public link");
    await sharePrompts(server, member, {}, "My public link");

    const page = await visit(`${server.url}/s/${id}`);
    await shows(page, "This session is private");
    expect(await page.content()).not.toContain("merger");
    await page.getByRole("link", { name: "sign in" }).click();
    await shows(page, "You are not signed in");

    const link = await signInLink(server.url, { TREC_TOKEN: member });
    await page.goto(link);
    await press(page, "Sign in");
    await expect.poll(() => titles(page).catch(() => [])).toEqual(["My public link", markup, "Plan the merger"]);
    expect(await page.evaluate("document.cookie")).toBe("");
    const second = await visit(link);
    await press(second, "Sign in");
    await shows(second, "This link does not work");

    await page.getByRole("searchbox").fill("AUDITORS");
    await expect.poll(() => titles(page)).toEqual(["Plan the merger"]);
    await page.getByRole("link", { name: /Plan the merger/ }).click();
    await shows(page, "Prompt 2");
    await page.goBack();
    await expect.poll(() => titles(page)).toEqual(["Plan the merger"]);

    await press(page, "Sign out");
    await shows(page, "You are not signed in");
    await page.goto(`${server.url}/s/${id}`);
    await shows(page, "This session is private");
  });

  describe.skipIf(lacks("nginx", "openssl"))("behind nginx with TLS, under a path", () => {
    test("a private page follows its session until the reader's token is revoked", async () => {
      const server = await serve();
      const { url, certificate } = await startNginx(server.url);
      const envOf = (token: string) => ({ TREC_TOKEN: token, NODE_EXTRA_CA_CERTS: certificate });
      const session = playSession();
      const share = () => session.share(["--private", "--server", url], { env: envOf(server.token) });
      const { url: link } = await share();

      const page = await visit(await signInLink(url, envOf(await server.addToken("reader"))));
      await press(page, "Sign in");
      await page.getByRole("link", { name: /Fix the build/ }).click();
      await shows(page, "Prompt 1");
      expect(page.url()).toBe(link);
      const cookie = { secure: true, httpOnly: true, sameSite: "Lax", path: "/trec" };
      expect(await page.context().cookies()).toMatchObject([cookie]);
      session.say("The linker flag was wrong.");
      await share();
      await shows(page, "The linker flag was wrong.");

      await server.admin("token", "revoke", "reader");
      await shows(page, "This session is private");
      expect(await page.content()).not.toContain("linker flag");
    });

    test("the proxy's users are members, tokens pass it, and a visitor's own header counts for nothing", async () => {
      const server = await serve({ flags: ["--members-only", "--user-header", "X-Forwarded-User"] });
      const user = { username: "reader", password: randomUUID() };
      const { url, certificate } = await startNginx(server.url, user);
      const env = { TREC_TOKEN: server.token, NODE_EXTRA_CA_CERTS: certificate };
      const { url: link } = await playSession().share(["--server", url], { env });

      const page = await visit(`${url}/`, { httpCredentials: user });
      await shows(page, "Signed in as reader");
      await page.getByRole("link", { name: /Fix the build/ }).click();
      await shows(page, "Prompt 1");

      const extraHTTPHeaders = { Authorization: "Bearer none", "X-Forwarded-User": "reader" };
      const visitor = await visit(link, { extraHTTPHeaders });
      await shows(visitor, "This session is private");
      expect((await visitor.goto(`${link}/trace.json`))?.status()).toBe(404);
    });
  });
});
