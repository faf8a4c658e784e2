/** What a later share of a session must not bring back, though the user named it in no choice. */

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { homePath } from "../../src/home/paths.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { editedCopy, shareFile, without } from "./edit.ts";
import { playSession } from "./session.ts";

const read = (path: string) => readFileSync(path, "utf8");
const [inFile, inShell] = [["goose", "berry"].join(""), ["lingon", "berry"].join("")];

test("a variable's value stays hidden once the variable has changed or gone, also in later events", async () => {
  const cwd = scratch();
  const session = playSession({ cwd });
  writeFileSync(join(cwd, ".env"), `SMTP_PASSWORD=${inFile}\n`);
  session.say(`I tried ${inFile}, and then ${inShell}.`);
  expect(await session.expected()).toContain(inShell);
  await session.share(["--local"], { env: { MAIL_PASSWORD: inShell } });

  writeFileSync(join(cwd, ".env"), "SMTP_PASSWORD=\n");
  session.say(`Neither ${inShell} nor ${inFile} worked.`);
  const rendered = await trec(["render", "--native-session-id", session.id, "--format", "markdown", "--out", "-"]);
  const texts = [await session.expected(), rendered.stdout];
  for (const text of texts) expect(text).toMatch(/I tried \W*REDACTED.*Neither \W*REDACTED/s);
  for (const text of [...texts, read(homePath("shares", session.id, "secret-places.json"))])
    expect(text).not.toContain("berry");
});

test("the frozen file of places hides its secret", async () => {
  const session = playSession();
  session.say(`I tried ${inFile}.`);
  expect(await session.expected()).toContain(inFile);
  const frozen = join(import.meta.dirname, "../fixtures/shares/secret-places-v1.json");
  cpSync(frozen, homePath("shares", session.id, "secret-places.json"));
  expect(await session.expected()).toMatch(/I tried \[REDACTED:password#\d+\]\./);
});

test("after a prompt is deleted from a trace, the titles and summaries that the trace lacked stay out", async () => {
  const session = playSession();
  const title = (aiTitle: string) => session.write({ type: "ai-title", aiTitle, sessionId: session.id });
  title("Mending the build");
  session.write(session.records.user("Draft the offer for Bluebird."));
  session.say("Drafted.");
  await shareFile(editedCopy(await session.expected(), without("Bluebird")), ["--local"]);
  title("Buying Bluebird");
  session.write(session.records.user("We talked of Bluebird.", { isCompactSummary: true }));
  for (const trace of [await session.expected(), await session.expected()]) {
    expect([trace.includes("Bluebird"), trace.includes("Mending the build")]).toEqual([false, true]);
    expect(JSON.parse(trace).events).toContainEqual(expect.objectContaining({ kind: "omitted", topic: "summary" }));
  }
});
