import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { claudePath, claudeRecords, uuid, writeRecords } from "../agents/native.ts";
import { draw, githubToken, leaks, unnumbered } from "../redact/made-up.ts";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";

const FILES = ["preview.html", "redaction-report.json", "trace.json"];
const read = (...path) => readFileSync(join(...path), "utf8");
let cwd: string;

beforeEach(() => {
  process.env.TREC_HOME = join(scratch(), "trec");
  process.env.CLAUDE_CONFIG_DIR = scratch();
  cwd = scratch();
  mkdirSync(join(cwd, ".git"));
});

function session(build, folder = cwd) {
  const records = build(claudeRecords({ cwd: folder }));
  return writeRecords(claudePath(process.env.CLAUDE_CONFIG_DIR, folder, uuid(1)), records);
}

function configure(text) {
  mkdirSync(process.env.TREC_HOME, { recursive: true });
  writeFileSync(join(process.env.TREC_HOME, "config.toml"), text);
}

test("no artifact and no message holds a planted secret, the user's name or an image", async () => {
  const keys = Array.from({ length: 6 }, githubToken);
  // Too short to be known by its look, so only the .env file gives it away.
  const [late, image] = [draw(16), draw(80)];
  const transcript = session(
    ({ user, call, result, reply }) => [
      user([
        { type: "text", text: `Use ${keys[0]} and ${late} in /Users/someone/x` },
        { type: "image", source: { type: "base64", media_type: "image/png", data: image } },
      ]),
      { type: "custom-title", customTitle: `Rotate ${keys[1]}`, sessionId: uuid(1) },
      call("a", "Bash", { command: `gh auth login <<< ${keys[2]}; ls projects/-Users-someone-x` }),
      result("a", `${keys[3]} ${JSON.stringify({ body: JSON.stringify({ t: `\n${keys[4]}` }) })}`),
      call("b", "Bash", { command: "make" }),
      result("b", `${"x ".repeat(32_758)}${keys[5]}${" y".repeat(40_000)}`),
      call("c", "Read", { file_path: "/Users/someone/x/.env" }),
      result("c", `1\tMAILER=${late}`),
      reply("Done."),
    ],
    "/Users/someone/x",
  );
  const before = read(transcript);
  const { status, stdout, stderr } = await trec(["share", "--local", "--native-session-id", uuid(1)]);
  const dir = join(process.env.TREC_HOME, "shares", uuid(1));
  expect(status).toBe(0);
  expect(stderr).toContain(
    `Redacted claude-code session ${uuid(1)} of ~/x.\nHid secrets in 9 places: github-token 7, secret-file 2.`,
  );
  expect(stderr).toContain(
    "Left out 1 attachment, since images and documents cannot be scanned.\nCut 1 event to 64 KiB.",
  );
  expect(stdout.split("\n")[0]).toBe(join(dir, "preview.html"));
  expect(readdirSync(dir)).toEqual(FILES);
  for (const text of [stderr, ...FILES.map((file) => read(dir, file))]) {
    expect([...keys, late, image, "someone"].filter((secret) => leaks(text, secret))).toEqual([]);
  }
  expect([dir, ...FILES.map((file) => join(dir, file))].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600, 0o600, 0o600,
  ]);
  const [prompt] = JSON.parse(read(dir, "trace.json")).events;
  expect(JSON.parse(read(dir, "redaction-report.json")).findings).toContainEqual({
    rule: "github-token",
    event: prompt.id,
    count: 1,
  });
  expect(unnumbered(read(dir, "preview.html"))).toContain(
    "Use [REDACTED:github-token] and [REDACTED:secret-file] in ~/x",
  );
  expect(read(transcript)).toBe(before);

  const shared = read(dir, "trace.json");
  expect((await trec(["share", "--local", "--trace", join(dir, "trace.json")])).stderr).toContain("recognised none.");
  expect(read(dir, "trace.json")).toBe(shared);
});

test("takes the repository's newest session, and the patterns, allow-list and tokens of config.toml", async () => {
  const [allowed, token] = [githubToken(), draw(30)];
  configure(`[tokens]\n"https://a.test" = "${token}"\n[redaction]\npatterns = ['(?i)falcon']\nallow = ["${allowed}"]`);
  session(({ user }) => [user(`Falcon ${allowed} ${token}`)]);
  const { url, dir, redaction } = JSON.parse((await trec(["share", "--local", "--json"], { cwd })).stdout);
  expect(url).toBeNull();
  expect(redaction.totals).toEqual({ "custom-pattern": 1, secret: 1 });
  expect(unnumbered(JSON.parse(read(dir, "trace.json")).events[0].text)).toBe(
    `[REDACTED:custom-pattern] ${allowed} [REDACTED:secret]`,
  );
});

test("an invalid pattern stops the share before anything is written", async () => {
  configure("[redaction]\npatterns = ['(']");
  session(({ user }) => [user("Hello")]);
  const { status, stderr } = await trec(["share", "--local"], { cwd });
  expect([status, readdirSync(process.env.TREC_HOME)]).toEqual([2, ["config.toml"]]);
  expect(stderr).toContain("pattern 1 of redaction.patterns is invalid");
});

test("a session id is never a path", async () => {
  const path = join(cwd, "trace.json");
  const header = { harness: "other", sessionId: "../../out" };
  writeFileSync(path, JSON.stringify({ format: "trec-trace", version: 1, session: header, events: [] }));
  const { dir } = JSON.parse((await trec(["share", "--local", "--trace", path, "--json"])).stdout);
  expect(join(dir, "..")).toBe(join(process.env.TREC_HOME, "shares"));
});

test.each([
  [["--local", "--latest", "--trace", "a.json"], 2, "--latest and --trace do not go together"],
  [["--local", "--trace", "missing.json"], 2, "Cannot read missing.json"],
  [["--local"], 3, "No agent session has run in"],
])("share %j fails plainly", async (args, status, message) => {
  expect(await trec(["share", ...args], { cwd })).toMatchObject({ status, stderr: expect.stringContaining(message) });
});
