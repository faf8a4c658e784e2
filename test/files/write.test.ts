import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeChunks, writeFile } from "../../src/files/write.ts";
import { scratch } from "../support/isolate.ts";

test("a replaced file keeps its mode, whatever the umask", () => {
  const path = join(scratch(), "shared");
  writeFileSync(path, "old");
  chmodSync(path, 0o666);
  writeFile(path, "new");
  expect(statSync(path).mode & 0o777).toBe(0o666);
});

test("an interrupted write leaves the old file, and no draft", async () => {
  const folder = scratch();
  const path = join(folder, "long");
  writeFileSync(path, "old");
  function* endless() {
    for (;;) yield "x";
  }
  await expect(writeChunks(path, endless(), { signal: AbortSignal.timeout(1) })).rejects.toThrow("aborted");
  expect([readdirSync(folder), readFileSync(path, "utf8")]).toEqual([["long"], "old"]);
});
