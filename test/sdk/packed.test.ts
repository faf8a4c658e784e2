/** The SDKs as a user gets them: from the tarball, in a path with a space, and with no trec on PATH. */

import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { ROOT, succeeds } from "../codegen/scripts.ts";
import { run } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { input, writeRecording } from "../support/recordings.ts";

describe.skipIf(lacks("npm", "tar", "cc", "make", "python3"))("an installed package", () => {
  let project = "";
  let packed: string[] = [];

  /** Runs a line of shell in the project, where `trec` is a function. */
  const shell = (line: string) =>
    run(["sh", "-c", `trec() { node "$P/dist/trec.cjs" "$@"; }; ${line}`], {
      cwd: project,
      env: { P: join(project, "node_modules", "trec"), PIP_NO_INDEX: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" },
    });

  /** Generates a script, and gives the lines of its header that say how to run it. */
  async function waysToRun(name: string): Promise<string[]> {
    const events = [input(0, "there\r"), { timeMs: 1, kind: "exit", status: 5 } as const];
    const recording = writeRecording(events, { command: ["sh", "-c", "echo ready; read x; echo hi $x; exit 5"] });
    await shell(`trec codegen -f ${recording} -o "${name}"`);
    const [header] = readFileSync(join(project, name), "utf8").split(/^(?:#include|import) /m);
    return header.match(/(?<= {4})\S.+/g) ?? [];
  }
  const RAN = { status: 5, stdout: "ready\r\nthere\r\nhi there\r\n", stderr: "" };

  beforeAll(async () => {
    // A copy with no scripts is packed, since npm may run `prepare`, which would rebuild dist/ under other tests.
    const source = scratch();
    const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    writeFileSync(join(source, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
    const filter = (path: string) => !/dist.(fonts|types|browser)$|c.build$/.test(path);
    for (const name of ["dist", "sdk"]) cpSync(join(ROOT, name), join(source, name), { recursive: true, filter });
    await succeeds(["sh", "-c", "make -s -C sdk/c CFLAGS=-g && python3 -m compileall -q sdk/python"], source);
    project = join(scratch(), "my project");
    const folder = join(project, "node_modules", "trec");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(project, "package.json"), "{}");
    const listing = await succeeds(["npm", "pack", "--json", "--pack-destination", project], source);
    const [{ filename, files }] = JSON.parse(listing);
    packed = files.map(({ path }) => path);
    await succeeds(["tar", "-xf", filename, "--strip-components=1", "-C", folder], project);
    // The native dependencies, without a download.
    symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  }, 180_000);

  test("holds no build products", () => {
    expect(packed).toContain("sdk/c/src/engine.c");
    expect(packed.filter((path) => /^sdk\/.*(\.(o|a|so|pyc)$|\/build\/|_cache)/.test(path))).toEqual([]);
  });

  test.each(["my demo.c", "demo.py", "demo.mjs"])("runs %s as its header says", async (name) => {
    const [line] = await waysToRun(name);
    expect(await shell(line)).toMatchObject(RAN);
  });

  test("runs a .ts script through tsx, and on bare Node", async () => {
    const [withTsx, bare] = await waysToRun("demo.ts");
    expect(await shell(withTsx.replace("npx ", `"${ROOT}"/node_modules/.bin/`))).toMatchObject(RAN);
    expect(await shell(bare)).toMatchObject(RAN);
  });

  test("builds the libraries, which need no library path", async () => {
    const build = "make -s CFLAGS=-g && cc -Wall -Wextra -g -Iinclude -L. -o demo demo.c -ltrec -lutil";
    const { stdout, ...rest } = await shell(`cd "$P/sdk/c" && ${build} && test -f libtrec.a && SHELL=/bin/sh ./demo`);
    expect(rest).toMatchObject({ status: 0, stderr: "" });
    expect(stdout).toContain("\nThe answer is 42\n");
  });

  test("installs with pip, offline", async () => {
    await waysToRun("piped.py");
    const install = 'python3 -m pip install -q --target site "$(trec sdk --pythonpath)" 2>&1';
    expect(await shell(`${install} && test -f site/trec/py.typed`)).toMatchObject({ status: 0 });
    expect(await shell("PYTHONPATH=site python3 piped.py")).toMatchObject(RAN);
  });
});
