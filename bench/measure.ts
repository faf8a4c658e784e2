/** Times trec beside its peers. Each `*.bench.ts` file default-exports a function that calls these. */

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";

/** One run of a job. It may return its own time in milliseconds, to leave its set-up out. */
export type Contender = () => unknown;

export const NODE_START = command([process.execPath, "-e", "0"]);

/** A contender that runs a program, and fails if the program does. */
export function command([file = "", ...args]: string[], options: { cwd?: string; input?: string } = {}): Contender {
  return () => {
    const { status, stderr } = spawnSync(file, args, { ...options, stdio: ["pipe", "ignore", "pipe"] });
    if (status !== 0) throw new Error(`${file} ${args.join(" ")} exited with ${status}: ${stderr}`);
  };
}

/** `{ [name]: contender }` when the peer is on `PATH`. Otherwise says so, and gives nothing. */
export function peer(name: string, contender: Contender): Record<string, Contender> {
  if (which(name)) return { [name]: contender };
  console.log(`  (${name} is not on PATH)`);
  return {};
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Runs the contenders in turns, after one unmeasured turn, and prints their medians as ratios to the first. */
export async function compare(job: string, contenders: Record<string, Contender>, runs = 11): Promise<void> {
  const results = Object.entries(contenders).map(([name, run]) => ({ name, run, times: [] as number[] }));
  for (let turn = 0; turn <= runs; turn++) {
    for (const { run, times } of results) {
      const start = performance.now();
      const own = await run();
      if (turn > 0) times.push(typeof own === "number" ? own : performance.now() - start);
    }
  }
  const ours = median(results[0]?.times ?? []);
  const columns = results.map(({ name, times }, i) => {
    const ms = median(times);
    const ratio = ms >= ours ? `trec ${(ms / ours).toFixed(2)}x faster` : `trec takes ${(ours / ms).toFixed(2)}x`;
    return `${name} ${Number(ms.toPrecision(3))} ms${i > 0 ? ` (${ratio})` : ""}`;
  });
  report(job, columns.join(", "));
}

/** Prints a figure that is not a race, such as memory or throughput. */
export function report(job: string, figure: string): void {
  console.log(`${job}: ${figure}`);
}

const PRINT_USAGE = `process.on("exit", () => require("fs").writeSync(3, JSON.stringify(process.resourceUsage())))`;

/** Runs Node once with `args`, such as `[TREC, "dump", file]`, and gives its wall time, CPU time and peak memory. */
export function usage(args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  const probe = join(scratch(), "usage.cjs");
  writeFileSync(probe, PRINT_USAGE);
  const start = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, ["-r", probe, ...args], {
    ...options,
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  const wallMs = performance.now() - start;
  if (status !== 0) throw new Error(`node ${args.join(" ")} exited with ${status}: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(`${output[3]}`) as NodeJS.ResourceUsage;
  return { wallMs, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMib: maxRSS / 1024 };
}

/** Prints the time and peak memory of one run of Node with `args`. */
export function reportUsage(job: string, ...run: Parameters<typeof usage>): void {
  const { wallMs, cpuMs, peakMib } = usage(...run);
  report(job, `${Math.round(wallMs)} ms, ${Math.round(cpuMs)} ms of CPU, ${Math.round(peakMib)} MiB at peak`);
}
