import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { spoolPath } from "../../src/agents/spool/paths.ts";
import { nothingSkipped, traceText } from "../../src/trace/file.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { textsOf, usePages } from "./pages.ts";
import { HEADER, prompt, shell, thread } from "./sessions.ts";

const KEY = ["ghp", "Zq7Lm2Xv9Rt4Bn6Kc1Wd8Hs3Jf5Gp0YaUe2i"].join("_");

function folderWithTrace(): string {
  const cwd = scratch();
  const events = thread([
    prompt(`Push with ${KEY}`),
    ...shell("c", `echo ${KEY}`, `${KEY}\n${"line\n".repeat(30_000)}`),
  ]);
  writeFileSync(
    join(cwd, "trace.json"),
    [...traceText({ header: HEADER, events, skipped: nothingSkipped() })].join(""),
  );
  return cwd;
}

test.each([
  { args: ["--out", "out.html"], start: "<!doctype html>" },
  { args: ["--out", "out.MD"], start: "# Push with [REDACTED:" },
  { args: ["--out", "out.json"], start: '{"schema_version":"ATIF-v1.7"' },
  { args: ["--out", "out.html", "--format", "markdown"], start: "# Push with" },
])("writes a redacted, bounded file for $args", async ({ args, start }) => {
  const cwd = folderWithTrace();
  const { status, stdout, stderr } = await trec(["render", "--trace", "trace.json", ...args], { cwd });
  expect({ status, stdout }).toEqual({ status: 0, stdout: `${args[1]}\n` });
  expect(stderr).toContain("Hid secrets in");
  const written = readFileSync(join(cwd, args[1]), "utf8");
  expect(written.slice(0, start.length)).toBe(start);
  expect(written).toMatch(/\[CUT:\d+ bytes\]/);
  expect(written + stderr).not.toContain(KEY.slice(4, 16));
});

test.each(["out.md", "out.json"])("reports on the whole session once for %s", async (out) => {
  const cwd = folderWithTrace();
  const report = async (file) => {
    const { stdout } = await trec(["render", "--trace", "trace.json", "--out", file, "--json"], { cwd });
    return JSON.parse(stdout).redaction;
  };
  expect(await report(out)).toEqual(await report("out.html"));
});

test("--out - prints the document and writes no file", async () => {
  const cwd = folderWithTrace();
  const { stdout } = await trec(["render", "--trace", "trace.json", "--out", "-", "--format", "markdown"], { cwd });
  expect([stdout.slice(0, 11), readdirSync(cwd)]).toEqual(["# Push with", ["trace.json"]]);
});

test("the error for a damaged trace quotes none of it", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "trace.json"), `{"text": ${KEY}}`);
  const { stderr } = await trec(["render", "--trace", "trace.json", "--out", "out.html"], { cwd });
  expect(stderr).toContain("trace.json is not valid JSON");
  expect(stderr).not.toContain(KEY.slice(4, 8));
});

test("renders a recorded session by its spool, by its id or as the latest, and never over the spool", async () => {
  const cwd = scratch();
  const input = JSON.stringify({ session_id: "s1", cwd, hook_event_name: "UserPromptSubmit", prompt: "Say hello" });
  await trec(["spool", "--harness", "claude-code", "--event", "UserPromptSubmit"], { cwd, input });
  for (const [i, source] of [["--spool", spoolPath("s1")], ["--native-session-id", "s1"], ["--latest"]].entries()) {
    const { stdout } = await trec(["render", ...source, "--out", `${i}.md`, "--json"], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({ out: `${i}.md`, format: "markdown", session: { sessionId: "s1" } });
    expect(readFileSync(join(cwd, `${i}.md`), "utf8")).toContain("> Say hello");
  }
  const { stdout } = await trec(["render", "--latest", "--out", spoolPath("s1"), "--json"], { cwd });
  expect(JSON.parse(stdout).error.code).toBe("out_is_raw");
});

test.each([
  { args: ["--out", "out.html"], code: "usage" },
  { args: ["--trace", "trace.json", "--latest", "--out", "out.html"], code: "usage" },
  { args: ["--trace", "missing.json", "--out", "out.html"], code: "cannot_read" },
  { args: ["--trace", "cut.json", "--out", "out.html"], code: "bad_json" },
  { args: ["--trace", "trace.json", "--out", "./trace.json"], code: "out_is_input" },
  { args: ["--trace", "trace.json", "--out", "."], code: "cannot_write" },
])("refuses $args and changes nothing", async ({ args, code }) => {
  const cwd = folderWithTrace();
  const trace = readFileSync(join(cwd, "trace.json"), "utf8");
  writeFileSync(join(cwd, "cut.json"), trace.slice(0, -500));
  const { status, stdout } = await trec(["render", ...args, "--json"], { cwd });
  expect({ status, code: JSON.parse(stdout).error.code }).toEqual({ status: 2, code });
  expect(readdirSync(cwd).sort()).toEqual(["cut.json", "trace.json"]);
  expect(readFileSync(join(cwd, "trace.json"), "utf8")).toBe(trace);
});

describe.skipIf(lacks("chromium"))("the rendered page", () => {
  const { visit } = usePages();

  test("shows where text was redacted and cut, folded or not", async () => {
    const cwd = folderWithTrace();
    await trec(["render", "--trace", "trace.json", "--out", "out.html"], { cwd });
    const page = await visit(pathToFileURL(join(cwd, "out.html")).href);
    await page.getByRole("button", { name: /^Run echo .* redacted, cut$/ }).click();
    await page.getByRole("button", { name: /^Show all .* lines ?cut$/ }).click();
    expect(await textsOf(page, ".terminal :is(.redaction, .cut)")).toEqual([
      expect.stringMatching(/^\[REDACTED:github/),
      expect.stringMatching(/^\[CUT:/),
    ]);
  });
});
