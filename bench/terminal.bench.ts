/** The emulator by itself, in processor time: output of each kind, and reading the screen back. */

import { createRequire } from "node:module";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { searchFor } from "../src/screen/find.ts";
import type { Size } from "../src/screen/frame.ts";
import { screenText } from "../src/screen/text.ts";
import { scratch } from "../test/support/isolate.ts";
import { median, report } from "./measure.ts";
import { WORDS } from "./screens.ts";

// Bundled, as it ships. Under tsx each imported constant is a getter, which halves the speed.
const outfile = join(scratch(), "terminal.cjs");
buildSync({ entryPoints: ["src/terminal/terminal.ts"], bundle: true, platform: "node", outfile });
const { Terminal } = createRequire(import.meta.url)(outfile) as typeof import("../src/terminal/terminal.ts");

const SIZES = [
  { cols: 80, rows: 24 },
  { cols: 400, rows: 120 },
];
const OUTPUT_BYTES = 8_000_000;
/** The most that one read of a PTY gives. */
const READ_BYTES = 4095;

const times = (length: number, piece: (i: number) => string) => Array.from({ length }, (_, i) => piece(i)).join("");
const words = (n: number, length: number) => WORDS.slice(n % 48, (n % 48) + length);
const EMOJI = ["😀", "🚀", "👍🏽", "✅", "👩‍💻", "🇯🇵", "⚙\ufe0f", "🎉"];

/** Each gives the nth row of its output. */
const OUTPUTS: Record<string, (n: number, size: Size) => string> = {
  "plain log": (n) => `${words(n, 20 + ((n * 7) % 100))}\r\n`,
  "coloured log": (n) => `\x1b[2m12:00:${n % 60}\x1b[0m \x1b[1;3${n % 8}mINFO\x1b[0m ${words(n, 50)}\x1b[K\r\n`,
  CJK: (n) => `${times(35, (i) => String.fromCodePoint(0x4e00 + ((n * 31 + i * 17) % 3000)))}\r\n`,
  emoji: (n) => `${times(20, (i) => `${EMOJI[(n + i) % EMOJI.length]} `)}\r\n`,
  boxes: (n, { cols, rows }) => `\x1b[${(n % rows) + 1}H│ ${words(n, 30)} ${"─".repeat(cols - 40)}\x1b[K`,
  "log within margins": (n, { rows }) => `\x1b[2;${rows - 1}r\x1b[${rows - 1}H\n${words(n, 60)}`,
  truecolor: (n, { cols, rows }) =>
    `\x1b[${(n % rows) + 1}H${times(cols, (x) => `\x1b[38;2;${x % 256};${n % 251};9;48;2;${n % 241};7;${x % 256}m▀`)}`,
};

function cpuMs(job: () => void): number {
  const start = process.cpuUsage();
  job();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function throughput(row: (n: number) => string, size: Size): number {
  const output = Buffer.alloc(OUTPUT_BYTES, times(251, row));
  const terminal = new Terminal({ ...size, scrollback: 1000 });
  const write = () => {
    for (let at = 0; at < output.length; at += READ_BYTES) terminal.write(output.subarray(at, at + READ_BYTES));
    terminal.frame();
  };
  return OUTPUT_BYTES / 1000 / median([1, 2, 3].map(() => cpuMs(write)));
}

/** Every row is new each time. */
function reading(row: (n: number) => string, size: Size): string {
  const terminal = new Terminal(size);
  const search = searchFor(/THE END/);
  const jobs = {
    frame: () => terminal.frame(),
    text: () => screenText(terminal.frame().lines),
    find: () => [...search(terminal.frame())],
  };
  const runs = Array.from({ length: 41 }, (_, run) => {
    terminal.write(times(size.rows, (y) => row(run * size.rows + y + run)));
    return Object.values(jobs).map(cpuMs);
  });
  const mean = (i: number) => runs.reduce((sum, run) => sum + (run[i] ?? 0), 0) / runs.length;
  return Object.keys(jobs)
    .map((job, i) => `${job} ${mean(i).toFixed(2)} ms`)
    .join(", ");
}

export default function terminal(): void {
  for (const size of SIZES) {
    for (const [name, output] of Object.entries(OUTPUTS)) {
      const row = (n: number) => output(n, size);
      report(
        `${name} at ${size.cols}x${size.rows}`,
        `${Math.round(throughput(row, size))} MB/s; ${reading(row, size)}`,
      );
    }
  }
}
