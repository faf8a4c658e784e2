import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { LiveSession } from "../../src/session/live-session.ts";
import { launchBrowser } from "../support/browser.ts";
import { run, startTrec, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";

const PASSWORD = ["blue", "Kettle", 19].join("-");
const READ = "sleep:250";

/** Records `program`, kept as `app` in the fixture of `NAME.trec`. */
async function recorded(
  program: string,
  steps: string[],
  { command = ["sh", "app"], name = "case", folder = scratch() } = {},
) {
  const [path, fixture, cwd] = [join(folder, `${name}.trec`), join(folder, `${name}.fixture`), scratch()];
  mkdirSync(fixture);
  for (const place of [fixture, cwd]) writeFileSync(join(place, "app"), program);
  const session = await LiveSession.launch({ command, cwd, record: path });
  await session.send({ steps, secrets: { PW: PASSWORD }, timeoutMs: 20_000 });
  await session.close({ graceMs: 20_000 });
  return {
    path,
    folder,
    fixture,
    change: (from: string, to: string) => writeFileSync(join(fixture, "app"), program.replace(from, to)),
    verify: (...flags: string[]) =>
      trec(["verify", `${name}.trec`, ...flags], { cwd: folder, env: { TREC_SECRET_1: PASSWORD } }),
  };
}

const QUICK = ["--timeout-ms", "400"];
const GREETER =
  'printf "Name? "; read name; echo "Hello, $name. Total: 42"; printf "Again? "; read again; clear; exit 4';
const GREET = ["wait:Name?", READ, "text:<b>&", "enter", "wait:Again?", "mark:greeted", READ, "enter"];

test("a screen that has come by the timeout gets its time to settle", async () => {
  const { verify } = await recorded(GREETER, ["wait:Name?", "sleep:1500", ...GREET.slice(2)]);
  const { stdout } = await verify("--timeout-ms", "400", "--settle-ms", "700");
  expect(stdout).toMatch(/^ok /);
});

test("a failure names the step and marks the cells, in text, JSON and JUnit", async () => {
  const { verify, change, folder } = await recorded(GREETER, GREET);
  expect(await verify()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^ok case.trec {2}3 screens in .*\n1 passed\n$/),
  });
  change("42", "43");
  const [text, json] = await Promise.all([verify(...QUICK, "--junit", "out/junit.xml"), verify(...QUICK, "--json")]);
  expect(text.status).toBe(1);
  expect(text.stdout.replace(/[\d.]+ (m?s)/g, "N $1")).toBe(`FAIL case.trec
  Step 2 of 3 (marker "greeted"), after "text:<b>&" enter, at N s in the recording:
  The screen was not as recorded after N ms.

  1 cell differs in text
  - recorded   + this run   ^ text
     0 │ Name? <b>&
  -  1 │ Hello, <b>&. Total: 42
  +  1 │ Hello, <b>&. Total: 43
       │                      ^
     2 │ Again?

  The run was in a copy of case.fixture. Check that it holds the files that the program needs.
  If the change is intended: trec verify --update case.trec
  If that text differs on every run, make a tape, which can hold placeholders: trec codegen case.trec -o case.tape
  If the program is only slow, raise --timeout-ms.

1 failed
`);
  expect(JSON.parse(json.stdout)).toMatchObject({
    failed: 1,
    results: [{ failure: { code: "screen_differs", step: 2, marker: "greeted" } }],
  });
  const xml = readFileSync(join(folder, "out/junit.xml"), "utf8");
  expect(xml).toContain('tests="1" failures="1" errors="0"');
  expect(xml).toContain("Hello, &#60;b&#62;&#38;. Total: 43");
  expect((await verify("--mask", "Total: \\d+")).status).toBe(0);
});

test.each([
  { from: "exit 4", to: "exit 5", code: "status_differs" },
  { from: "exit 4", to: "read more", code: "no_exit" },
  { from: "read name;", to: "exit 4;", code: "program_exited" },
  { from: "clear;", to: "clear; echo Bye;", code: "screen_differs" },
])("$to in place of $from is $code", async ({ from, to, code }) => {
  const { verify, change } = await recorded(GREETER, GREET);
  change(from, to);
  const { status, stdout } = await verify(...QUICK, "--json");
  expect([status, JSON.parse(stdout).results[0].failure.code]).toEqual([1, code]);
});

const SHELL_STATUS = {
  command: ["sh", "app"],
  program: "printf OK; :; read key; clear",
  late: "sleep 0.2; printf '\\rNO';",
  at: ":;",
};
const NODE_STATUS = {
  command: [process.execPath, "app"],
  program:
    'const say = (s) => process.stdout.write(s); process.stdin.on("data", () => { say("\\x1bc"); process.exit() }); say("OK"); 0;',
  late: '; setTimeout(() => say("\\rNO"), 200);',
  at: " 0;",
};

test.skipIf(process.platform !== "linux").each([SHELL_STATUS, NODE_STATUS])(
  "a screen that is only passed through fails: $command.0",
  async ({ command, program, late, at }) => {
    const { verify, change } = await recorded(program, ["wait:OK", "sleep:1200", "enter"], { command });
    expect((await verify()).status).toBe(0);
    change(at, late);
    expect(JSON.parse((await verify(...QUICK, "--json")).stdout).results[0].failure).toMatchObject({
      step: 1,
      actual: ["NO"],
    });
  },
);

test.skipIf(lacks("bash"))("typing ahead of a slow command comes out as recorded", async () => {
  const steps = [
    "wait:$",
    READ,
    "text:sleep 1.2; echo slept",
    "enter",
    READ,
    "text:echo $((6*7))",
    READ,
    "enter",
    "wait:42\n$",
    READ,
    "ctrl-d",
  ];
  const { verify } = await recorded("", steps, { command: ["env", "PS1=$ ", "HISTFILE=", "bash", "--norc"] });
  expect(await verify()).toMatchObject({ status: 0 });
});

test("a recording made by a script, with no pauses, is still checked at each prompt", async () => {
  const program = 'printf "a? "; read a; echo first; printf "b? "; read b; clear';
  const { verify, change } = await recorded(program, [
    "wait:a?",
    "text:x",
    "enter",
    "wait:b?",
    "text:y",
    "wait:b? y",
    "enter",
  ]);
  expect((await verify()).status).toBe(0);
  change("first", "third");
  expect((await verify(...QUICK)).stdout).toContain("│ third");
});

test("--update accepts a change, keeps the secret out, and leaves alone what passes or cannot be finished", async () => {
  const program =
    'stty -echo; printf "Password: "; read pw; stty echo; echo "got $pw"; echo v1; printf "Done? "; read done';
  const { verify, change, path, folder } = await recorded(program, [
    "wait:Password:",
    READ,
    "secret:PW",
    "enter",
    "wait:Done?",
    "mark:in",
    READ,
    "enter",
  ]);
  const before = readFileSync(path);
  expect((await verify("--update")).stdout).toContain("1 passed");
  change("echo v1", "exit");
  expect((await verify("--update")).status).toBe(1);
  expect(readFileSync(path)).toEqual(before);

  change("v1", "v2");
  const { stdout: stopped } = await verify("--update", ...QUICK);
  expect(stopped).toContain('shows "v1" where this run shows "v2"');
  expect(stopped).toContain("run: trec verify --update --keep-going case.trec\n");
  expect(await verify("--update", "--keep-going")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("1 updated"),
  });
  expect((await verify()).stdout).toContain("3 screens");
  const { stdout: dump } = await trec(["dump", path]);
  for (const kept of ["v2", "TREC_SECRET_1", "marker"]) expect(dump).toContain(kept);
  expect(readFileSync(path, "latin1") + dump).not.toContain("Kettle");
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder).sort()).toEqual(["case.fixture", "case.trec"]);
  expect((await trec(["verify", path])).stdout).toContain("needs a secret in TREC_SECRET_1");
});

test("a fixture run writes to neither the fixture nor the caller's folder, even through a link", async () => {
  const { path, fixture } = await recorded("echo new > link; mkdir made && chmod 0 made; echo made", ["wait:made"]);
  writeFileSync(join(fixture, "data"), "old");
  symlinkSync(join(fixture, "data"), join(fixture, "link"));
  const [cwd, temp] = [scratch(), scratch()];
  expect((await trec(["verify", path], { cwd, env: { TMPDIR: temp } })).status).toBe(0);
  expect(readFileSync(join(fixture, "data"), "utf8")).toBe("old");
  expect([readdirSync(cwd), readdirSync(temp), readdirSync(fixture).sort()]).toEqual([[], [], ["app", "data", "link"]]);
});

test("a failure with no fixture suggests one, and a fixture may link to the program", async () => {
  const { verify, fixture, folder } = await recorded("echo v1", ["wait:v1"]);
  writeFileSync(join(folder, "app"), "echo v1");
  rmSync(join(fixture, "app"));
  symlinkSync("../app", join(fixture, "app"));
  expect((await verify()).status).toBe(0);
  writeFileSync(join(folder, "app"), "echo v2");
  expect((await verify(...QUICK)).status).toBe(1);
  rmSync(fixture, { recursive: true });
  expect((await verify(...QUICK, "--cwd", folder)).stdout).toContain("in a folder case.fixture beside the recording");
});

test("ls -la passes in a fixture, whatever is above it", async () => {
  const { verify, fixture } = await recorded("ls -la", ["wait:app"]);
  chmodSync(fixture, 0o700);
  expect(await verify()).toMatchObject({ status: 0 });
  writeFileSync(join(fixture, "new"), "");
  expect((await verify(...QUICK)).status).toBe(1);
});

test("recordings with fixtures run at the same time, and the others in --cwd with --env", async () => {
  const [folder, meeting, cwd] = [scratch(), scratch(), scratch()];
  for (const [name, other] of ["ab", "ba"]) {
    const { change } = await recorded("echo met", [], { name, folder });
    change("echo", `touch ${meeting}/${name}; until [ -e ${meeting}/${other} ]; do sleep 0.02; done; echo`);
  }
  await trec(
    [
      "capture",
      "--record",
      join(folder, "c.trec"),
      "--out",
      "-",
      "--env",
      "WORD=hi",
      "--",
      "sh",
      "-c",
      "echo $WORD | tee said",
    ],
    { cwd: scratch() },
  );
  const { status, stdout } = await trec(["verify", folder, "--jobs", "2", "--cwd", cwd, "--env", "WORD=hi"]);
  expect([status, stdout.split("\n").at(-2)]).toEqual([0, "3 passed"]);
  expect(existsSync(join(cwd, "said"))).toBe(true);
});

test("a file that cannot run does not stop the others, and nothing to run is no pass", async () => {
  const { folder, path } = await recorded("echo fine", []);
  await trec(["export", path, "--out", join(folder, "case.cast")]);
  const { status, stdout } = await trec(["verify", "missing.trec", "case.cast", "case.trec"], { cwd: folder });
  expect(status).toBe(2);
  expect(stdout).toMatch(/Cannot read missing.trec.*add --yes.*1 passed, 2 could not run/s);
  expect(await trec(["verify", scratch()])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no .trec file"),
  });
  expect(await trec(["verify", path, "--mask", "("])).toMatchObject({ status: 2, stdout: "" });
});

test.skipIf(lacks("bash")).each([
  { name: "the user's shell, which exits", launch: { command: [], userShell: true }, last: ["text:exit 3", "enter"] },
  { name: "a named shell, which is stopped", launch: { command: ["bash"] }, last: [] },
])("a cast of a clean recording passes: $name", async ({ launch, last }) => {
  const [cwd, home] = [scratch(), scratch()];
  vi.stubEnv("SHELL", "/bin/bash");
  writeFileSync(join(home, ".bashrc"), "PS1='mine> '");
  const session = await LiveSession.launch({ ...launch, clean: true, cwd, record: join(cwd, "a.trec") });
  await session.send({ steps: ["wait:$", READ, "text:echo $((6*7))", "enter", "wait:42\n$", READ, ...last] });
  await session.close({ graceMs: last.length * 10_000 });
  await trec(["export", "a.trec", "--out", "a.cast"], { cwd });
  expect(await trec(["verify", "a.cast", "--yes"], { cwd, env: { HOME: home } })).toMatchObject({ status: 0 });
});

test("an interrupted update leaves the recording and no draft or copy", async () => {
  const { path, folder, change } = await recorded(GREETER, ["wait:Name?", "sleep:1500", ...GREET.slice(2)]);
  change("exit 4", "exit 0");
  const [before, temp] = [readFileSync(path), scratch()];
  const running = startTrec(["verify", "--update", path], { env: { TMPDIR: temp } });
  await expect.poll(() => readdirSync(folder).length).toBe(3);
  running.child.kill("SIGINT");
  expect((await running.done).status).toBe(130);
  expect([readFileSync(path), readdirSync(folder).length, readdirSync(temp)]).toEqual([before, 2, []]);
});

test.skipIf(lacks("chromium", "python3"))("the report shows both screens, and the JUnit file parses", async () => {
  const { verify, change, folder } = await recorded(GREETER, GREET);
  change("42", "43");
  await verify(...QUICK, "--report", "report", "--junit", "junit.xml");
  const parsed = await run(["python3", "-c", "import xml.dom.minidom as m; m.parse('junit.xml')"], { cwd: folder });
  expect(parsed).toMatchObject({ status: 0, stderr: "" });
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(folder, "report/index.html")).href);
    await expect
      .poll(() => page.locator("body").innerText())
      .toMatch(/case\.trec.*after "text:<b>&" enter.*Recorded.*This run/s);
  } finally {
    await browser.close();
  }
});
