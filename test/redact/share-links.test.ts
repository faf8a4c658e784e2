import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { Redactor } from "../../src/redact/redactor.ts";
import { writeReceipt } from "../../src/share/receipts.ts";
import { playAgent } from "../publish/terminals/agent.ts";
import { allScreens, ofKind } from "../publish/terminals/screens.ts";
import { unnumbered } from "./made-up.ts";

const madeUpId = (seed: string) => createHash("sha512").update(seed).digest("base64").replace(/\W/g, "").slice(0, 24);
const MARK = "[REDACTED:share-link]";

test.each([
  "Shared: https://trec.example.com/s/ID.",
  "[the trace](http://127.0.0.1:7457/trec/s/ID#a12)",
  '{"id":"ID","url":"https://trec.example.com/s/ID"}',
  '"https:\\/\\/trec.example.com\\/s\\/ID"',
  "\x1b]8;;https://trec.example.com/s/ID\x07shared\x1b]8;;\x07",
  "trec unshare ID",
  "trec unshare --server https://trec.example.com 'ID'",
])("hides the id in %j, and is then done", (form) => {
  const redactor = new Redactor();
  const redacted = redactor.redact(form.replaceAll("ID", madeUpId(form)));
  expect(redacted).toBe(form.replaceAll("ID", MARK));
  const { learnt } = redactor;
  redactor.redact(form.replaceAll("ID", madeUpId(form)));
  expect([redactor.redact(redacted), redactor.learnt]).toEqual([redacted, learnt]);
});

test.each(["lib/s/AbstractSingletonFactory.java", "https://example.com/s/short", "unshare --mount sh"])(
  "keeps %s",
  (text) => expect(new Redactor().redact(text)).toBe(text),
);

test("a share holds no link and no id of this device's shares, in text or on a screen", async () => {
  const [own, other] = [madeUpId("own"), madeUpId("other")];
  const server = "https://trec.example.com";
  const sharedAt = new Date().toISOString();
  writeReceipt({ id: own, url: `${server}/s/${own}`, server, kind: "trace", sessionId: "s", sharedAt });
  const agent = playAgent();
  agent.say(`It is ${own}`);
  const split = `echo ${server}/s/${other.slice(0, 11)}''${other.slice(11)}`;
  await agent.trec("capture", "--out", "-", "--cols", "40", "--", "sh", "-c", split);
  const { events, report } = await agent.shared();
  expect(ofKind(events, "reply")[0].text).toMatch(/^It is \[REDACTED:share-link#\d+\]$/);
  expect(allScreens(events).at(-1)).toContain("/s/[REDACTED]");
  expect(unnumbered(ofKind(events, "tool_result")[0].output)).toBe(`${server}/s/${MARK}\n${MARK}\n`);
  expect(Object.keys(report.totals)).toEqual(["share-link"]);
});
