import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sdkConstants } from "../../scripts/build/20-sdk-constants.ts";
import { flatReply } from "../../src/control/rpc/flat.ts";
import { ROOT } from "../codegen/scripts.ts";
import { run, trec } from "../support/cli.ts";
import { lacks } from "../support/programs.ts";

for (const [check, needs] of Object.entries({ c: ["cc", "make"], python: ["python3"], lint: ["ruff", "mypy"] })) {
  test.skipIf(lacks(...needs))(`scripts/check-sdk.sh ${check} passes`, { timeout: 180_000 }, async () => {
    const { status, stdout, stderr } = await run([join(ROOT, "scripts", "check-sdk.sh"), check]);
    expect(status, stdout + stderr).toBe(0);
  });
}

test("the committed constants are those of the engine", () => {
  for (const [path, text] of Object.entries(sdkConstants())) {
    // The build has just rewritten the file, so it is Git's copy that tells.
    const staged = spawnSync("git", ["show", `:./${path}`], { cwd: ROOT, encoding: "utf8" });
    expect(staged.status === 0 ? staged.stdout : readFileSync(join(ROOT, path), "utf8"), path).toBe(text);
  }
});

test("a flat reply has one field a line, and ends with a blank one", () => {
  const result = { text: "a=\\\n\0", rows: [{ x: 1 }, ""], cursor: null, exit: { code: null, signal: "SIGINT" } };
  expect(flatReply({ jsonrpc: "2.0", id: 7, result }).split("\n")).toEqual([
    "id=7",
    "result.text=a=\\\\\\n\\0",
    "result.rows.length=2",
    "result.rows.0.x=1",
    "result.rows.1=",
    "result.exit.status=130",
    "result.exit.signal=SIGINT",
    "",
    "",
  ]);
});

test("the driver refuses to display a session when it has nowhere to", async () => {
  const request = { jsonrpc: "2.0", id: 1, method: "launch", params: { command: ["true"], display: true } };
  const { stdout } = await trec(["driver", "--flat"], { input: JSON.stringify(request) });
  expect(stdout).toMatch(/^id=1\nerror.code=usage\nerror.message=This session cannot be displayed.\n(.+\n)+\n$/);
});
