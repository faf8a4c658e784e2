/** Damaged requests, to a server in this process. */

import { connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, beforeAll, expect } from "vitest";
import { startServer } from "../../src/server/server.ts";
import { openDatabase } from "../../src/server/store/open.ts";
import { enrolToken } from "../../src/server/store/tokens.ts";
import { api, lines } from "../server/serve.ts";
import { fuzz, mutatedBytes, nearlyValidJson, REFUSED } from "../support/fuzz.ts";
import { scratch } from "../support/isolate.ts";
import { DEMO, HEADER } from "../viewer/sessions.ts";

const TOKEN = "fuzzing";
const failures: unknown[] = [];
let [url, close, owner] = [];

beforeAll(async () => {
  const database = await openDatabase(join(scratch(), "trec.db"));
  await enrolToken(database.queries, TOKEN, "test");
  const limits = { quotaBytes: 2 ** 30, requestsPerMinute: 1e9 };
  const log = ({ error }) => error && failures.push(error);
  const server = await startServer(database, { host: "127.0.0.1", port: 0, publicUrl: undefined, log, ...limits });
  [url, close, owner] = [server.url, () => server.close().then(database.close), api(server.url, TOKEN)];
});
afterAll(() => close());

/** Runs `check` on a share of its own. The server must not fail meanwhile. */
async function withShare<T>(check: (id: string) => Promise<T>): Promise<T> {
  const id = await owner.open();
  const result = await check(id);
  await owner.call("DELETE", `/shares/${id}`);
  expect(failures.splice(0)).toEqual([]);
  return result;
}

const ENTRIES = [{ meta: { session: HEADER, skipped: { malformed: 0 } } }, ...DEMO, { remove: "z9" }];
const WORDS = ['"id"', '"remove"', '"meta"', "\\u0000", "\\ud800", "[".repeat(9000), "]".repeat(9000)];
const uploads = fc.oneof(
  mutatedBytes([lines(ENTRIES.slice(0, 6))], WORDS).map((body) => ({ body })),
  mutatedBytes([gzipSync(lines(ENTRIES))]).map((body) => ({ body, headers: { "Content-Encoding": "gzip" } })),
  { weight: 3, arbitrary: nearlyValidJson([ENTRIES]).map((entries) => ({ body: lines([entries].flat()) })) },
);

fuzz(
  "an upload is stored whole or not at all, and what is stored can be read in every way",
  uploads,
  ({ body, headers }) =>
    withShare(async (id) => {
      const answer = await owner.call("POST", `/shares/${id}/entries?revision=1`, body, headers);
      expect([200, 400, 413]).toContain(answer.status);
      const { entries } = (await owner.call("GET", `/shares/${id}/changes`)).body;
      expect(entries).toHaveLength(answer.body.stored ?? 0);
      expect(await owner.events(id)).toHaveLength(entries.filter((entry) => "id" in entry).length);
      expect(await (await fetch(`${url}/s/${id}/trace.md`)).text()).toMatch(/^# /);
      if (answer.status !== 200) return REFUSED;
    }),
  40,
);

const settings = nearlyValidJson([{ kind: "trace", key: "k", supersedes: "x", expiresInMs: 60_000, live: true }]);

fuzz(
  "a share's settings are taken or refused",
  settings,
  (body) =>
    withShare(async (id) => {
      const opened = await owner.call("POST", "/shares", JSON.stringify(body));
      const changed = await owner.call("PATCH", `/shares/${id}`, JSON.stringify(body));
      for (const { status } of [opened, changed]) expect([200, 400]).toContain(status);
      if (opened.status !== 200) return REFUSED;
    }),
  20,
);

const head = (line: string, more = "") => `${line} HTTP/1.1\r\nHost: trec\r\nX-Forwarded-For: ::1\r\n${more}\r\n`;
const OWNER = `Authorization: Bearer ${TOKEN}\r\n`;
const REQUESTS = [
  ...["/s/ID", "/s/ID/", "/s/ID/trace.md", "/api/v1/shares/ID/changes?after=1"].map((path) => head(`GET ${path}`)),
  head("GET /api/v1/shares/ID/stream", "Last-Event-ID: 1\r\n"),
  head("GET /api/v1/shares?key=k", OWNER),
  head("GET /api/v1/shares/ID/digests?after=0", OWNER),
  `${head("POST /api/v1/shares/ID/entries?revision=1", `${OWNER}Content-Length: 10\r\n`)}{"id":"a"}`,
];
const HTTP_WORDS = ["%", "%00", "%2F", "%ff", "%ed%a0%80", "/..", "//", "?", "&after=", "#", "http://x", "HEAD", "*"];

fuzz(
  "a damaged path or header is never the server's failure",
  mutatedBytes(REQUESTS, HTTP_WORDS),
  (bytes) =>
    withShare(async (id) => {
      const socket = connect(Number(new URL(url).port), "127.0.0.1");
      socket.end(bytes.toString("latin1").replace("/ID", `/${id}`), "latin1");
      expect(await text(socket).catch(() => "")).not.toMatch(/^HTTP\/1\.1 50[03]/);
    }),
  30,
);
