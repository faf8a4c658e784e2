import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DraftFile, writeChunks, writeFile } from "../../src/files/write.ts";
import { scratch } from "../support/isolate.ts";

test("a replaced file keeps its mode, whatever the umask", () => {
  const path = join(scratch(), "shared");
  writeFileSync(path, "old");
  chmodSync(path, 0o666);
  writeFile(path, "new");
  expect(statSync(path).mode & 0o777).toBe(0o666);
});

test("the draft of a read-only file can be written by its path, and ends read-only", () => {
  const path = join(scratch(), "video");
  writeFileSync(path, "old", { mode: 0o400 });
  const draft = new DraftFile(path);
  expect(statSync(draft.draftPath).mode & 0o777).toBe(0o600);
  draft.commit();
  expect(statSync(path).mode & 0o777).toBe(0o400);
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
