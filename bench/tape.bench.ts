/** `trec tape` beside VHS, on a tape of 20 s of which 12.5 s are `Sleep`; and an animated SVG beside a GIF. */

import { spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { report } from "./measure.ts";

const LINES = [
  "echo 'Welcome to the demo of a tape'",
  "ls --color=always /usr /usr/local",
  "seq 1 40 | paste - - - - - - - -",
  "printf '\\e[1;32mok\\e[m\\n'",
  "uname -s | tr a-z A-Z",
];
const TAPE = `Output demo.gif\n${LINES.map((line) => `Type \`${line}\`\nEnter\nSleep 2.5s\n`).join("")}`;

export default function (): void {
  const cwd = scratch();
  writeFileSync(join(cwd, "demo.tape"), TAPE);
  const measure = (job: string, command: string[], file = "demo.gif") => {
    // bash's `time` counts the processor time of the browser and the other processes that VHS waits for.
    const script = 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null 2>&1';
    const options = { cwd, encoding: "utf8", env: { ...process.env, VHS_NO_SANDBOX: "true" } } as const;
    const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], options);
    if (status !== 0) throw new Error(`${job} exited with ${status}.`);
    const [wall, user = 0, system = 0] = stderr.trim().split(" ").map(Number);
    report(
      job,
      `${wall} s, ${(user + system).toFixed(2)} s of CPU, ${Math.round(statSync(join(cwd, file)).size / 1000)} KB`,
    );
  };
  const tape = [process.execPath, TREC, "tape", "demo.tape"];
  measure("trec tape", tape);
  measure("trec tape --fast", [...tape, "--fast"]);
  measure("trec tape --fast, as an animated SVG", [...tape, "--fast", "--out", "demo.svg"], "demo.svg");
  if (which("vhs")) measure("vhs", ["vhs", "demo.tape"]);
  else console.log("  (vhs is not on PATH)");
}
