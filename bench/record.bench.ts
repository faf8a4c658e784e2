/** `record` against script and asciinema, the lag that it adds to a key, and reading a file of 1 GB. */

import { spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { command, compare, median, peer, report } from "./measure.ts";

const { launch } = createRequire(import.meta.url)("../dist/index.cjs") as typeof import("../src/api/index.ts");

const MB = 1_000_000;
const line = (i: number) => `\x1b[32m${i}\x1b[0m compiled src/module-${(i * 7919) % 1000}.ts in ${i % 97} ms\n`;

async function flood(name: string, cwd: string, shellCommand: string): Promise<void> {
  await compare(
    name,
    {
      trec: command([process.execPath, TREC, "record", "--force", "--", "sh", "-c", shellCommand], { cwd }),
      ...peer("script", command(["script", "-q", "-c", shellCommand, "script.log"], { cwd })),
      ...peer("asciinema", command(["asciinema", "rec", "-q", "--overwrite", "-c", shellCommand, "a.cast"], { cwd })),
    },
    11,
  );
  const { stdout } = spawnSync("sh", ["-c", shellCommand], { cwd, encoding: "latin1", maxBuffer: 20 * MB });
  const ratio = statSync(join(cwd, "session.trec")).size / stdout.replaceAll("\n", "\r\n").length;
  report(`${name}, file size`, `${ratio.toFixed(4)} x the bytes`);
}

/** The median time from a key to its echo, in milliseconds. */
async function echoTime(wrapper: string[], cwd: string): Promise<number> {
  await using session = await launch([...wrapper, "sh", "-c", "stty raw -echo; echo ready; cat"], { cwd });
  await session.waitForText("ready");
  const times: number[] = [];
  for (let i = 0; i < 200; i++) {
    const start = performance.now();
    await session.send("x");
    await session.waitForChange();
    times.push(performance.now() - start);
  }
  return median(times);
}

export default async function bench(): Promise<void> {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "log"),
    Array.from({ length: 220_000 }, (_, i) => line(i))
      .join("")
      .slice(0, 10 * MB),
  );
  await flood("record 10 MB of output", cwd, "cat log");
  await flood("record 300,000 short writes", cwd, "awk 'BEGIN { for (i = 0; i < 300000; i++) { print i; fflush() } }'");
  const [direct, recorded] = [
    await echoTime([], cwd),
    await echoTime([process.execPath, TREC, "record", "--force", "--"], cwd),
  ];
  report("key to echo", `${direct.toFixed(2)} ms direct, ${recorded.toFixed(2)} ms under record`);
}
