import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { parseConfig } from "../../../src/home/config-format.ts";
import { TraceRedactor } from "../../../src/publish/redact/events.ts";
import { localRedaction } from "../../../src/publish/redact/trace.ts";
import { draw, HEX, unnumbered, uuid } from "../../redact/made-up.ts";
import { scratch } from "../../support/isolate.ts";

function redacted(cwd: string, text: string, sessionId = "s") {
  const redactor = new TraceRedactor({ harness: "claude-code", sessionId, cwd }, localRedaction());
  return unnumbered(redactor.redact({ id: "1", kind: "reply", text }).text);
}

function repository() {
  const cwd = scratch();
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd, encoding: "utf8" });
  git("init", "-q");
  git("commit", "-q", "--allow-empty", "-m", "first");
  return { cwd, head: git("rev-parse", "HEAD").trim() };
}

test("the secrets of the environment and of ignored .env files are hidden with no context", () => {
  const { cwd } = repository();
  mkdirSync(join(cwd, "api"));
  writeFileSync(join(cwd, ".gitignore"), ".env\n");
  writeFileSync(join(cwd, "api/.env"), "DB_PASSWORD=gooseberry\nREGION=frankfurt\n");
  writeFileSync(join(cwd, ".env.example"), "DB_PASSWORD=elderberry\n");
  vi.stubEnv("DEPLOY_PASSWORD", "lingonberry");
  const text = redacted(cwd, "gooseberry lingonberry elderberry frankfurt");
  vi.unstubAllEnvs();
  expect(text).toBe("[REDACTED:password] [REDACTED:password] elderberry frankfurt");
});

test("an object of the repository and an id of the trace are shown, and their look-alikes are not", () => {
  const { cwd, head } = repository();
  const id = uuid();
  expect(redacted(cwd, `${head}, ${draw(40, HEX)}, ${id}, ${uuid()}`, id)).toBe(
    `${head}, [REDACTED:random], ${id}, [REDACTED:random]`,
  );
});

test("config.toml keeps kinds of personal data, and no other rule", () => {
  const keep = (kind: string) => parseConfig(`[redaction]\nkeep = ["${kind}"]`, "config.toml").redaction.keep;
  expect(keep("email")).toEqual(["email"]);
  expect(() => keep("password")).toThrow(/not a kind of personal data/);
});
