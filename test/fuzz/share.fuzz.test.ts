/** The client against a server that answers wrongly, and against damage to the files that it keeps. */

import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect } from "vitest";
import shares from "../../src/cli/commands/shares.ts";
import { homeFolder, homePath } from "../../src/home/paths.ts";
import { choicesPath, readChoices } from "../../src/publish/content/choices.ts";
import { sessionContent } from "../../src/publish/content/content.ts";
import { parseLink } from "../../src/share/address.ts";
import { ShareClient } from "../../src/share/client.ts";
import { parseExpiry } from "../../src/share/expiry.ts";
import { isPresentShare, runningUploader } from "../../src/share/live/uploader.ts";
import { writeLocalShare } from "../../src/share/local.ts";
import { SHARE_ID } from "../../src/share/protocol.ts";
import { publish } from "../../src/share/publish.ts";
import { listReceipts } from "../../src/share/receipts.ts";
import { describePublished } from "../../src/share/wording.ts";
import { nothingSkipped } from "../../src/trace/file.ts";
import { fuzz, mutatedBytes, mutatedJson, orRefused, REFUSED } from "../support/fuzz.ts";
import { DEMO, HEADER } from "../viewer/sessions.ts";

const ID = "Zk3mQ8vT1xLw9RbN4cYh7GdA";
const TIME = "2026-03-01T10:00:00.000Z";
const LINK = `https://trec.example.com/s/${ID}`;
const SHARE = {
  ...{ id: ID, kind: "trace", key: "demo", url: LINK, events: 1, bytes: 9, revision: 1, cursor: 1, live: false },
  ...{ createdAt: TIME, updatedAt: TIME, expiresAt: TIME },
};
const REPLIES = {
  share: SHARE,
  list: { shares: [SHARE] },
  digests: { digests: [["gone", null]], cursor: 1, more: false },
  entries: { stored: 1, stale: 0, cursor: 2 },
  refusal: { error: { code: "bad_request", message: "No.", hint: "Stop." } },
};

let script = { replies: REPLIES, failing: "", status: 200 };
const mock = createServer(({ method, url }, response) => {
  const route = /digests|entries/.exec(url)?.[0] ?? (method === "GET" && !url.includes(ID) ? "list" : "share");
  const isFailing = route === script.failing;
  response.writeHead(isFailing ? script.status : 200, { "Retry-After": "soon" });
  response.end(JSON.stringify(script.replies?.[isFailing ? "refusal" : route]));
});
let [target, local] = [];
beforeAll(async () => {
  await once(mock.listen(0, "127.0.0.1"), "listening");
  target = { server: `http://127.0.0.1:${mock.address().port}`, token: "fuzzing" };
  // With no events, the upload is the one entry that the mock's cursor counts.
  const trace = { header: HEADER, events: [], skipped: nothingSkipped() };
  const content = sessionContent(trace, { choices: readChoices(HEADER.sessionId), settings: {} });
  local = await writeLocalShare(content, new AbortController().signal);
});
afterAll(() => mock.close().closeAllConnections());

async function listed(): Promise<string | undefined> {
  let table: string | undefined;
  await orRefused(() => shares.run(target, { result: (_, text) => (table = text), notice() {} }));
  return table;
}

const scripts = fc.record({
  replies: mutatedJson([REPLIES]),
  failing: fc.constantFrom("", "", "", "", ...Object.keys(REPLIES)),
  status: fc.constantFrom(200, 204, 302, 400, 404, 429, 500),
});

fuzz(
  "share and shares succeed with a proper link, or fail plainly",
  scripts,
  async (chosen) => {
    script = chosen;
    const options = { kind: "trace", onProgress() {} };
    const published = await orRefused(() => publish(new ShareClient(target, { patienceMs: 0 }), local, options));
    if (published) expect(describePublished(published)).toMatch(/trec unshare https?:\/\/\S+$/);
    expect((await listed()) ?? "").not.toMatch(/undefined|\[object/);
    rmSync(homePath("published"), { recursive: true, force: true });
    if (!published) return REFUSED;
  },
  60,
);

const RECEIPT = JSON.parse(readFileSync(join(import.meta.dirname, "../fixtures/server/receipt-v1.json"), "utf8"));
const damaged = (value: object) =>
  fc.oneof(
    mutatedBytes([JSON.stringify(value)]),
    mutatedJson([value]).map((json) => JSON.stringify(json)),
  );
const kept = fc.record({
  receipt: damaged(RECEIPT),
  status: damaged({ version: 1, url: LINK, pid: 1, expiresAt: "2999-01-01T00:00:00Z" }),
  claim: mutatedBytes(["4194305\n"]),
});

fuzz("a damaged receipt, status or claim counts as missing", kept, async ({ receipt, status, claim }) => {
  writeFileSync(join(homeFolder("published"), `${ID}.json`), receipt);
  writeFileSync(join(local.dir, "status.json"), status);
  writeFileSync(join(local.dir, "uploader.pid"), claim);
  for (const { id, server, sessionId } of (await orRefused(listReceipts)) ?? []) {
    expect([id, typeof server, isPresentShare(sessionId, "other")]).toEqual([ID, "string", false]);
  }
  expect(isPresentShare(HEADER.sessionId, "other")).toBe(false);
  expect(runningUploader(HEADER.sessionId) ?? 1).toSatisfy((pid) => Number.isInteger(pid) && pid > 0);
});

fuzz(
  "a link or an expiry is read or refused",
  mutatedBytes([`${LINK}#a1`, "1d 12h"], ["@", ":", "%"]),
  async (bytes) => {
    expect((await orRefused(() => parseLink(bytes.toString())))?.id ?? ID).toMatch(SHARE_ID);
    expect((await orRefused(() => parseExpiry(bytes.toString()))) ?? 1000).toBeGreaterThanOrEqual(1000);
  },
);

const CHOICES = JSON.parse(readFileSync(join(import.meta.dirname, "../fixtures/shares/choices-v2.json"), "utf8"));

const oneFieldDamaged = fc.oneof(
  ...Object.entries(CHOICES).map(([key, value]) => mutatedJson([value]).map((json) => ({ ...CHOICES, [key]: json }))),
);

fuzz("damaged choices are refused, or can be applied", oneFieldDamaged, async (json) => {
  writeFileSync(choicesPath(HEADER.sessionId), JSON.stringify(json));
  const choices = await orRefused(() => readChoices(HEADER.sessionId));
  if (!choices) return REFUSED;
  const trace = { header: HEADER, events: DEMO.slice(0, 3), skipped: nothingSkipped() };
  const ids = [...sessionContent(trace, { choices, settings: {} }).events].map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)].sort());
});
