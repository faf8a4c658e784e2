import { cpSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { trec } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { isAlive } from "../support/processes.ts";

const SOON = { timeout: 15_000 };

/** A session in a runtime folder of its own. */
async function launched(name = "run") {
  const folder = join(scratch(), name);
  const call = async (...args: string[]) => (await trec(args, { env: { TREC_RUNTIME_DIR: folder } })).stdout;
  const launch = async (word: string) => {
    const { pid } = JSON.parse(await call("launch", "--json", "--name", "s", "--", "sh", "-c", `echo ${word}; cat`));
    const pids = [pid, JSON.parse(readFileSync(join(folder, "s.session"), "utf8")).keeperPid] as const;
    onTestFinished(() => {
      if (isAlive(pids[1])) process.kill(pids[1]);
    });
    return pids;
  };
  return { folder, call, launch, pids: await launch("first") };
}

function replaceWithCopy(folder: string): void {
  cpSync(join(folder, "s.session"), join(`${folder}.new`, "s.session"));
  renameSync(folder, `${folder}.old`);
  renameSync(`${folder}.new`, folder);
}

test.each([
  { name: "is deleted", spoil: (folder: string) => rmSync(folder, { recursive: true }) },
  { name: "has a long path", base: "é ".repeat(60), spoil: (folder: string) => rmSync(folder, { recursive: true }) },
  { name: "loses the record", spoil: (folder: string) => rmSync(join(folder, "s.session")) },
  { name: "is replaced with a copy", spoil: replaceWithCopy },
])("a session comes back when its runtime folder $name", async ({ spoil, base }) => {
  const { folder, call, pids } = await launched(base);
  spoil(folder);
  await expect.poll(() => call("list"), SOON).toMatch(/^s {2}running/);
  expect(await call("show", "s")).toBe("first\n");
  await call("close", "s");
  await expect.poll(() => pids.filter(isAlive), SOON).toEqual([]);
});

test("a session ends when the folder around its runtime folder is deleted too", async () => {
  const { folder, pids } = await launched();
  rmSync(dirname(folder), { recursive: true });
  await expect.poll(() => pids.filter(isAlive), SOON).toEqual([]);
  expect(existsSync(dirname(folder))).toBe(false);
});

test("a session whose name was taken meanwhile ends, and leaves the new one alone", async () => {
  const { folder, call, launch, pids } = await launched();
  process.kill(pids[1], "SIGSTOP");
  rmSync(folder, { recursive: true });
  await launch("second").finally(() => process.kill(pids[1], "SIGCONT"));
  await expect.poll(() => pids.filter(isAlive), SOON).toEqual([]);
  expect(await call("show", "s")).toBe("second\n");
});
