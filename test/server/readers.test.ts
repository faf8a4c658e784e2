/** What readers, who need no token, can make the server hold. */

import { once } from "node:events";
import { get, type RequestListener } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { Clients } from "../../src/server/http/clients.ts";
import { createBoundedServer } from "../../src/server/http/connections.ts";
import { Outbox } from "../../src/server/http/outbox.ts";

async function listen(listener: RequestListener, clients = new Clients()): Promise<number> {
  const server = createBoundedServer(listener, clients);
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

test("past 128 MiB unsent, the reader that has waited longest is dropped; a shared buffer counts once", async () => {
  const outbox = new Outbox(() => "one client");
  const responses = [];
  const port = await listen((_, response) => responses.push(response) && response.flushHeaders());
  const readers = [];
  for (let i = 0; i < 5; i++) readers.push((await once(get({ host: "127.0.0.1", port }), "response"))[0]);
  const [first, shared, third, fourth] = [1, 2, 3, 4].map(() => Buffer.alloc(40 * 2 ** 20));
  const dropped = () => responses.map(({ destroyed }) => destroyed);
  const writes = [first, shared, shared, third].map((data, i) => outbox.write(responses[i], data));
  expect(dropped()).toEqual([false, false, false, false, false]);
  writes.push(outbox.write(responses[4], fourth));
  expect(dropped()).toEqual([true, false, false, false, false]);

  for (const reader of readers) reader.on("error", () => {}).resume();
  await Promise.all(writes);
  await outbox.write(responses[1], Buffer.alloc(100 * 2 ** 20));
  expect(dropped()).toEqual([true, false, false, false, false]);
});

test("past 128 MiB unsent, the client that holds the most is dropped before one that has waited longer", async () => {
  const outbox = new Outbox(({ req }) => req.url);
  const responses = [];
  const port = await listen((_, response) => responses.push(response) && response.flushHeaders());
  for (const path of ["/patient", "/greedy", "/greedy", "/greedy"]) {
    const [reader] = await once(get({ host: "127.0.0.1", port, path }), "response");
    reader.on("error", () => {});
    void outbox.write(responses.at(-1), Buffer.alloc(40 * 2 ** 20));
  }
  expect(responses.map(({ destroyed }) => destroyed)).toEqual([false, true, false, false]);
});

test("an address that is no proxy may have 2,000 connections, and another still gets one", async () => {
  const port = await listen((_, response) => response.end("answered"), new Clients("none"));
  const ask = (localAddress: string) => {
    const socket = connect({ port, host: "127.0.0.1", localAddress });
    socket.write("GET / HTTP/1.0\r\n\r\n");
    return text(socket).catch(() => "");
  };
  const idle = [];
  for (let i = 0; i < 2000; i++) {
    idle.push(connect(port, "127.0.0.1"));
    await once(idle[i], "connect");
  }
  expect(await ask("127.0.0.1")).toBe("");
  expect(await ask("127.0.0.2")).toContain("answered");
  for (const socket of idle) socket.destroy();
  await expect.poll(() => ask("127.0.0.1")).toContain("answered");
});

test("one request may be sent ahead of a reply, and more close the connection unanswered", async () => {
  const seen: string[] = [];
  const port = await listen(({ url }, response) => seen.push(url) && setImmediate(() => response.end(`[${url}]`)));
  const request = (path: string, more = "") => `GET ${path} HTTP/1.1\r\nHost: trec\r\n${more}\r\n`;
  const two = connect(port, "127.0.0.1");
  two.write(request("/a") + request("/b", "Connection: close\r\n"));
  expect(await text(two)).toMatch(/\[\/a\].*\[\/b\]/s);
  const many = connect(port, "127.0.0.1").resume();
  many.write(request("/c").repeat(50));
  await once(many, "close");
  expect(seen).toEqual(["/a", "/b", "/c"]);
});
