import { once } from "node:events";
import { get, request } from "node:http";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readEntries } from "../../src/server/http/body.ts";
import { api, lines, reply, type Server, serve, stopServers } from "./serve.ts";

let server: Server;
let owner: ReturnType<typeof api>;
let id: string;
beforeAll(async () => {
  server = await serve();
  owner = api(server.url, server.token);
  id = await owner.open();
});
afterAll(stopServers);

const sized = (id: string, bytes: number) => reply(id, "x".repeat(bytes - JSON.stringify(reply(id, "")).length));
const many = (count: number, bytes: number) => lines(Array.from({ length: count }, (_, i) => sized(`e${i}`, bytes)));

/** Sends the start of a body and never its end, so an answer shows that the server did not wait for the rest. */
async function unfinished(start: string | Buffer, headers: Record<string, string>) {
  const url = `${server.url}/api/v1/shares/${id}/entries?revision=1`;
  const outgoing = request(url, { method: "POST", headers: { Authorization: `Bearer ${server.token}`, ...headers } });
  outgoing.on("error", () => {}).write(start);
  const [response] = await once(outgoing, "response");
  const { error } = await json(response);
  outgoing.destroy();
  return `${response.statusCode} ${error.message}`;
}

const GZIP = { "Content-Encoding": "gzip" };
const OVER = "413 The body of this request may have at most 10485760 bytes.";

test.each([
  ["a declared length", () => "{", { "Content-Length": "10485761" }, OVER],
  ["a chunked body", () => many(161, 65_536), {}, OVER],
  ["a compressed body", () => gzipSync(many(161, 65_536)), GZIP, OVER],
  ["one endless line", () => "x".repeat(70_000), {}, "413 Line 1 is over 65536 bytes."],
  ["one compressed line", () => gzipSync(Buffer.alloc(20e6, "x")), GZIP, "413 Line 1 is over 65536 bytes."],
  ["one byte too many", () => many(1, 65_537), {}, "413 Line 1 is over 65536 bytes."],
  ["one event too many", () => many(5001, 50), {}, "413 A request may hold 5000 entries."],
  ["blank lines", () => gzipSync("\n".repeat(9e6)), GZIP, "413 A request may hold 20000 lines."],
  ["bad gzip", () => "not gzip", GZIP, "400 The body is not valid gzip."],
  ["another encoding", () => "x", { "Content-Encoding": "br" }, "415 That Content-Encoding is not supported."],
  ["no token", () => "{", { Authorization: "" }, expect.stringMatching(/^401 /)],
])("refuses %s before the body ends", async (_, start, headers, answer) => {
  expect(await unfinished(start(), headers)).toEqual(answer);
  expect(await owner.events(id)).toEqual([]);
});

test("takes an event of exactly 64 KiB, and a compressed request of exactly 10 MiB", async () => {
  const body = many(159, 65_536) + lines([sized("last", 65_536 - 160)]);
  expect(body.length).toBe(10 * 1024 * 1024);
  const path = `/shares/${await owner.open()}/entries?revision=1`;
  expect((await owner.call("POST", path, gzipSync(body), GZIP)).body.stored).toBe(160);
});

test.each([
  ["POST", "/entries", '{"id":"a"}', '"revision" must be a whole number'],
  ["POST", "/entries?revision=1", "[]", "Line 1 is not a JSON object"],
  ["POST", "/entries?revision=1", '{"id":\r"a"}', "Line 1 is not a JSON object"],
  ["POST", "/entries?revision=1", Buffer.from('{"id":"a","text":"\xff"}', "latin1"), "Line 1 is not a JSON object"],
  ["POST", "/entries?revision=1", '\n{"id":"#meta"}', "Line 2 needs a valid"],
  ["POST", "/entries?revision=1", '{"kind":"reply"}', "Line 1 needs a valid"],
  ["POST", "/entries?revision=1", '{"id":"a"}\n{"remove":"a"}', "Line 2 has the id of an earlier line"],
  ["PATCH", "", '{"expiresInMs":-1}', '"expiresInMs" is missing or not valid'],
  ["GET", "/changes?after=x", undefined, '"after" must be a whole number'],
])("says what is wrong with %s %s %j", async (method, path, body, message) => {
  const answer = await owner.call(method, `/shares/${id}${path}`, body);
  expect([answer.status, answer.body.error.message]).toEqual([400, expect.stringContaining(message)]);
});

test("reads the same entries wherever the body is split, with a byte order mark and either line ending", async () => {
  const texts = fc.array(fc.string({ unit: "binary" }), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(texts, fc.constantFrom("\n", "\r\n", "\n\n"), fc.nat(20), async (texts, ending, size) => {
      const bodies = texts.map((text, i) => JSON.stringify(reply(`a${i}`, text)));
      const bytes = Buffer.from(`\ufeff${bodies.join(ending)}`);
      const chunks = [];
      for (let at = 0; at < bytes.length; at += size + 1) chunks.push(bytes.subarray(at, at + size + 1));
      const entries = await readEntries(Object.assign(Readable.from(chunks), { headers: {} }));
      expect(entries.map(({ body }) => body)).toEqual(bodies);
    }),
  );
});

test("a reader that stalls holds up no other, and then gets every event once, in order", async () => {
  const id = await owner.open();
  const open = async () => (await once(get(`${server.url}/api/v1/shares/${id}/stream`), "response"))[0];
  async function readIds(input) {
    const seen = [];
    for await (const line of createInterface({ input })) {
      seen.push(...(line.match(/(?<="id":")\w+/g) ?? []));
      if (line.includes('"cursor":300,')) break;
    }
    input.destroy();
    return seen;
  }
  const stalled = await open();
  const promptIds = readIds(await open());
  const ids = Array.from({ length: 300 }, (_, i) => `e${i}`);
  for (const part of [ids.slice(0, 150), ids.slice(150)])
    await owner.upload(
      id,
      1,
      part.map((id) => sized(id, 60_000)),
    );
  expect(await promptIds).toEqual(ids);
  expect(await readIds(stalled)).toEqual(ids);
});

test("limits each token's rate apart, and says when to come back", async () => {
  const strict = await serve({ flags: ["--rate-limit", "2"] });
  const other = await strict.addToken();
  const list = (token: string) => api(strict.url, token).call("GET", "/shares");
  const answers = [await list(strict.token), await list(strict.token), await list(strict.token), await list(other)];
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
  expect(Number(answers[2]?.headers.get("Retry-After"))).toSatisfy((seconds: number) => seconds > 0 && seconds <= 30);
});

test("limits readers by address, apart from uploads and health checks", async () => {
  const strict = await serve({ flags: ["--rate-limit", "3"] });
  const owner = api(strict.url, strict.token);
  const id = await owner.open();
  const visit = async (path: string, headers = {}) => (await fetch(strict.url + path, { headers })).status;
  const paths = [`/s/${id}`, "/nothing", "/api/v1/shares", `/s/${id}/trace.json`, `/api/v1/shares/${id}/stream`];
  const statuses = [];
  for (const path of [...paths, "/api/v1/shares", "/healthz"]) statuses.push(await visit(path));
  expect(statuses).toEqual([200, 404, 401, 429, 429, 429, 200]);
  expect(await visit(`/s/${id}`, { "X-Forwarded-For": "192.0.2.7" })).toBe(200);
  expect((await owner.upload(id, 1, [reply("a1")])).status).toBe(200);
});
