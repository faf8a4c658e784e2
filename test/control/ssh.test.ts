import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { connect } from "../../dist/index.cjs";
import { run, start, TREC, trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks, which } from "../support/programs.ts";
import { open } from "../support/terminal.ts";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

describe.skipIf(lacks("sshd", "ssh", "ssh-keygen", "vim"))("through a real sshd on loopback", () => {
  const [keys, remote, bin] = [scratch(), scratch(), scratch()];
  const remoteEnv = { HOME: remote, TREC_HOME: join(remote, ".trec"), TREC_RUNTIME_DIR: scratch() };
  const far = (args, options) => trec(["--ssh", "box", ...args], options);
  let sshd: ReturnType<typeof start>;

  beforeAll(async () => {
    const port = await freePort();
    for (const key of ["host", "user"])
      await run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", join(keys, key)]);
    const write = (path, lines) => writeFileSync(path, `${lines.join("\n")}\n`, { mode: 0o700 });
    mkdirSync(join(remote, "bin"));
    write(join(remote, "bin", "trec"), [
      "#!/bin/sh",
      "echo a greeting from a start-up file",
      `cd; exec ${process.execPath} ${TREC} "$@"`,
    ]);
    const variables = {
      ...remoteEnv,
      CLAUDE_CONFIG_DIR: remote,
      CODEX_HOME: remote,
      PATH: `${remote}/bin:/usr/bin:/bin`,
    };
    write(join(keys, "sshd_config"), [
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey ${keys}/host`,
      `AuthorizedKeysFile ${keys}/user.pub`,
      "StrictModes no\nPidFile none\nPasswordAuthentication no\nPermitUserRC no",
      `SetEnv ${Object.entries(variables)
        .map((pair) => pair.join("="))
        .join(" ")}`,
    ]);
    write(join(keys, "ssh_config"), [
      `Host stranger\nIdentityFile ${keys}/host`,
      `Host box\nIdentityFile ${keys}/user`,
      `Host *\nHostName 127.0.0.1\nPort ${port}\nUser ${userInfo().username}\nIdentitiesOnly yes\nIdentityAgent none`,
      `BatchMode yes\nStrictHostKeyChecking no\nUserKnownHostsFile ${keys}/known_hosts\nLogLevel ERROR`,
    ]);
    // ssh finds its settings through the password file, not through HOME.
    write(join(bin, "ssh"), ["#!/bin/sh", `exec ${which("ssh")} -F ${keys}/ssh_config "$@"`]);
    vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
    // As root, sshd insists on this folder.
    if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
    sshd = start([which("sshd"), "-D", "-e", "-f", join(keys, "sshd_config")]);
    await vi.waitUntil(() => sshd.output.stderr.includes("Server listening"), { timeout: 20_000 });
  });

  afterAll(async () => {
    await trec(["close", "--all"], { env: remoteEnv });
    sshd.child.kill();
    await sshd.done;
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
