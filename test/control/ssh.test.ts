import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { connect } from "../../dist/index.cjs";
import { TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { startSshd } from "../support/sshd.ts";
import { open } from "../support/terminal.ts";

describe.skipIf(lacks("sshd", "ssh", "ssh-keygen", "vim"))("through a real sshd on loopback", () => {
  const remote = scratch();
  const remoteEnv = { HOME: remote, TREC_HOME: join(remote, ".trec"), TREC_RUNTIME_DIR: scratch() };
  const far = (args, options) => trec(["--ssh", "box", ...args], options);
  let sshd: Awaited<ReturnType<typeof startSshd>>;

  beforeAll(async () => {
    mkdirSync(join(remote, "bin"));
    const script = `#!/bin/sh\necho a greeting from a start-up file\ncd; exec ${process.execPath} ${TREC} "$@"\n`;
    writeFileSync(join(remote, "bin", "trec"), script, { mode: 0o700 });
    sshd = await startSshd({ ...remoteEnv, PATH: `${remote}/bin:/usr/bin:/bin` });
    vi.stubEnv("PATH", `${dirname(sshd.ssh)}:${process.env.PATH}`);
  });

  afterAll(async () => {
    await trec(["close", "--all"], { env: remoteEnv });
    await sshd.stop();
  });

  test("edits a file there in vim, and the artifacts land here", async () => {
    const cwd = scratch();
    expect(
      await far(["launch", "--name", "ed", "--record", "ed.trec", "--", "vim", "--clean", "a.txt"], { cwd }),
    ).toMatchObject({ status: 0, stderr: "" });
    await far(["send", "ed", "wait:[New]", "text:ifrom afar", "escape", "text::w", "enter", "wait:written"]);
    expect((await far(["find", "ed", "afar"])).stdout).toBe("5 0\n");
    await far(["snapshot", "ed", "--out", "shot"], { cwd });
    expect([readdirSync(cwd).length, (await trec(["list", "--names"])).stdout]).toEqual([5, ""]);
    expect(readFileSync(join(cwd, "shot.txt"), "utf8")).toMatch(/^from afar\n/);

    const person = await open([process.execPath, TREC, "--ssh", "box", "attach", "ed"]);
    await person.send(["wait:from afar", "text:A!", "wait:afar!", "ctrl-]", "wait:Detached"], { timeoutMs: 20_000 });
    await (await connect("ed", { ssh: "box" })).close();
    expect((await far(["list", "--names"])).stdout).toBe("");
    expect(readFileSync(join(remote, "a.txt"), "utf8")).toBe("from afar\n");
    expect(readdirSync(remote)).toContain("ed.trec");
  });

  test("a recording is checked against the files there, and a capture against those here", async () => {
    const cwd = scratch();
    writeFileSync(join(remote, "there.md"), "mine");
    for (const name of ["here.md", "package.json"]) writeFileSync(join(cwd, name), "mine");
    const capture = (...flags) => far(["capture", ...flags, "--", "true"], { cwd });
    const refusal = (text) => ({ status: 2, stderr: expect.stringContaining(text) });
    expect(await capture("--record", "there.md")).toMatchObject(refusal("there.md is not a recording"));
    expect(await capture("--out", "package")).toMatchObject(refusal("package.json is not a captured frame"));
    expect(await capture("--record", "here.md")).toMatchObject({ status: 0 });
    expect(await capture("--record", "there.md", "--force")).toMatchObject({ status: 0 });
    expect(readFileSync(join(cwd, "here.md"), "utf8")).toBe("mine");
  });

  test("only --env and secrets travel", async () => {
    const env = { LOCAL: "here", WORD: ["only", "mine"].join("-") };
    const script = 'echo "[$LOCAL] $GIVEN $PWD"; read x; echo "${#x} letters"';
    const args = [
      "capture",
      "--cols",
      "200",
      "--env",
      "GIVEN=sent",
      "--out",
      "-",
      "-s",
      "wait:sent",
      "secret:WORD",
      "enter",
      "wait:letters",
    ];
    expect((await far([...args, "--", "sh", "-c", script], { env })).stdout).toBe(
      `[] sent ${remote}\n*********\n9 letters\n`,
    );
  });

  test("a remote failure keeps its code, and a refused login says what ssh said", async () => {
    expect(await far(["show", "nothing"])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("no session named nothing"),
    });
    expect(await trec(["--ssh", "stranger", "list"])).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("Permission denied"),
    });
  });
});
