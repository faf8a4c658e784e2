/** Downloads that are cut short, and readers that hold many downloads or streams. */

import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { DATABASES, useDatabases } from "./databases.ts";
import { api, largeEvents, reply, type Server, serve } from "./serve.ts";

const databases = useDatabases();
const readers: IncomingMessage[] = [];
afterEach(() => {
  for (const reader of readers.splice(0)) reader.destroy();
});

/** Starts a request and takes none of its body. */
async function stall(url: string, address = "192.0.2.1"): Promise<IncomingMessage> {
  const request = get(url, { headers: { "X-Forwarded-For": address } }).on("error", () => {});
  const [reader] = await once(request, "response");
  readers.push(reader.on("error", () => {}));
  return reader;
}

async function rest(reader: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  await new Promise((resolve) => reader.on("data", (chunk) => chunks.push(chunk)).on("close", resolve));
  return Buffer.concat(chunks).toString();
}

/** 18 MB, which is more than a socket's buffers hold. */
async function largeShare({ url, token }: Server): Promise<string> {
  const { open, upload } = api(url, token);
  const id = await open();
  for (const from of [0, 150]) await upload(id, 1, largeEvents(150, from));
  return id;
}

async function statusesOf(count: number, start: (index: number) => Promise<IncomingMessage>) {
  const statuses: Record<number, number> = {};
  for (let index = 0; index < count; index++) {
    const { statusCode } = await start(index);
    statuses[statusCode] = (statuses[statusCode] ?? 0) + 1;
  }
  return statuses;
}

describe.each(DATABASES)("on %s", (name) => {
  test.each(["a delete", "an expiry", "kill -9"])("a download cut by %s is not whole, in any format", async (cause) => {
    const server = await serve({ database: await databases.create(name) });
    const { call } = api(server.url, server.token);
    const id = await largeShare(server);
    const [jsonUrl, markdownUrl] = ["json", "md"].map((format) => `${server.url}/s/${id}/trace.${format}`);
    const whole = await (await fetch(markdownUrl)).text();
    const [json, markdown] = [await stall(jsonUrl), await stall(markdownUrl)];

    if (cause === "a delete") await call("DELETE", `/shares/${id}`);
    else if (cause === "an expiry") await call("PATCH", `/shares/${id}`, { expiresInMs: 1 });
    else await server.stop("SIGKILL");
    const [jsonText, markdownText] = await Promise.all([rest(json), rest(markdown)]);
    expect(() => JSON.parse(jsonText)).toThrow(SyntaxError);
    expect([json.complete, markdown.complete]).toEqual([false, false]);
    expect(Number(markdown.headers["content-length"])).toBe(Buffer.byteLength(whole));
    expect(whole.slice(-26)).toBe("<!-- End of the trace -->\n");
    expect(markdownText.includes("End of the trace")).toBe(false);
  });

  describe("one reader cannot take all the places", () => {
    let server: Server;
    let [large, small] = ["", ""];
    beforeEach(async () => {
      server = await serve({ database: await databases.create(name) });
      const { open, upload } = api(server.url, server.token);
      [large, small] = [await largeShare(server), await open()];
      await upload(small, 1, [reply("a1")]);
    });
    const download = (id: string, address?: string, format = "json") =>
      stall(`${server.url}/s/${id}/trace.${format}`, address);

    test("for downloads, and its places are freed when it leaves", async () => {
      expect(await statusesOf(64, () => download(large))).toEqual({ 200: 8, 429: 56 });
      expect((await download(small)).statusCode).toBe(200);
      expect((await download(large, "192.0.2.2")).statusCode).toBe(200);
      for (const reader of readers) reader.destroy();
      await expect.poll(async () => (await download(large)).statusCode).toBe(200);
    });

    test("for downloads, from however many addresses", async () => {
      expect((await statusesOf(64, (index) => download(large, `198.51.100.${index}`)))[200]).toBeLessThanOrEqual(32);
      expect((await download(small)).statusCode).toBe(200);
    });

    test("for Markdown", async () => {
      expect(await statusesOf(4, () => download(large, "192.0.2.3", "md"))).toEqual({ 200: 3, 429: 1 });
      expect((await download(large, "192.0.2.4", "md")).statusCode).toBe(200);
    });

    test("for streams", async () => {
      const url = `${server.url}/api/v1/shares/${small}/stream`;
      expect(await statusesOf(1001, () => stall(url))).toEqual({ 200: 1000, 429: 1 });
      expect((await stall(url, "192.0.2.2")).statusCode).toBe(200);
    });
  });
});
