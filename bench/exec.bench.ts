/** `exec`: how often it is right while every core is busy, and what one line costs. */

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { PROGRAMS } from "../test/session/commands/programs.ts";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { command, compare, NODE_START, report } from "./measure.ts";

const { launch }: typeof import("../src/api/index.ts") = createRequire(import.meta.url)(
  join(dirname(TREC), "index.cjs"),
);
const trec = (...args: string[]) => command([process.execPath, TREC, ...args]);

const ROUNDS = 200;
const BUSY_LOOPS_PER_CORE = 2;

async function countRight({ start, round }: (typeof PROGRAMS)[string]): Promise<number> {
  const { command, stop } = await start();
  const session = await launch(command, { cwd: scratch() });
  let right = 0;
  try {
    for (let n = 1; n <= ROUNDS; n++) {
      const { line, output, exit } = round(n);
      const got = await session.exec(line);
      if (got.output === output && got.exit === exit && got.state === "done") right++;
      else console.log(`  ${JSON.stringify(line)} gave ${JSON.stringify(got)}`);
    }
  } finally {
    await session.close();
    await stop?.();
  }
  return right;
}

async function underLoad(): Promise<void> {
  const count = availableParallelism() * BUSY_LOOPS_PER_CORE;
  const loops = Array.from({ length: count }, () => spawn("sh", ["-c", "while :; do :; done"]));
  try {
    for (const [name, program] of Object.entries(PROGRAMS)) {
      const figure = program.needs.every(which) ? `${await countRight(program)} of ${ROUNDS} right` : "not on PATH";
      report(`${name}, beside ${count} busy loops`, figure);
    }
  } finally {
    for (const loop of loops) loop.kill();
  }
}

async function oneLine(program: string, line: string): Promise<void> {
  trec("launch", "--name", "s", "--", program)();
  const session = await launch([program]);
  try {
    await compare(`one line in ${program}, CLI`, { trec: trec("exec", "s", line), node: NODE_START }, 41);
    await compare(`one line in ${program}, library`, { trec: () => session.exec(line) }, 201);
  } finally {
    await session.close();
    trec("close", "s")();
  }
}

export default async function exec(): Promise<void> {
  await oneLine("bash", "echo 42");
  await oneLine("python3", "6 * 7");
  await oneLine("node", "6 * 7");
  await underLoad();
}
