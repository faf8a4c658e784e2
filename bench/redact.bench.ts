/** Redaction's throughput on ordinary and on hostile text, and a 100 MB transcript to a redacted page. */

import { randomBytes } from "node:crypto";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { readTraceFile } from "../src/trace/read-file.ts";
import type { TraceStream } from "../src/trace/schema.ts";
import { claudePath, claudeRecords, jsonLines, uuid, writeRecords } from "../test/agents/native.ts";
import { HOSTILE } from "../test/redact/hostile.ts";
import { base64, draw, githubToken } from "../test/redact/made-up.ts";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { command, compare, median, peer, report, usage } from "./measure.ts";
import { writeClaudeTranscript } from "./transcripts.ts";

const MB = 1_000_000;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/** A module of the source, bundled as the package is. tsx would add a cost to each closure that it makes. */
function bundled(path: string) {
  const outfile = join(scratch(), "module.cjs");
  buildSync({ entryPoints: [join(import.meta.dirname, "../src", path)], bundle: true, platform: "node", outfile });
  return createRequire(import.meta.url)(outfile);
}

const { Redactor }: typeof import("../src/redact/redactor.ts") = bundled("redact/redactor.ts");
const { TraceRedactor }: typeof import("../src/publish/redact/events.ts") = bundled("publish/redact/events.ts");

export default async function benchmarkRedaction(): Promise<void> {
  for (const [kind, texts] of Object.entries(ordinaryTexts())) {
    const [none, many] = [0, 1000].map((secrets) => throughput(texts, secrets).toFixed(0));
    report(`redact ${kind}`, `${none} MB/s, and ${many} MB/s with 1,000 secrets learnt`);
  }

  if (process.env.BENCH_TRACES) benchmarkTraces(process.env.BENCH_TRACES);
  else console.log("  (set BENCH_TRACES to a folder of traces, to time real sessions)");
  benchmarkHostile("hostile text", (unit) => unit);
  // The redactor remembers what it made of a word, which flatters it on one piece that is repeated.
  benchmarkHostile("hostile text with a new word after each piece", (unit) => `${unit}${draw(5, LETTERS)} `);
  await benchmarkPage();
}

function benchmarkHostile(job: string, piece: (unit: string) => string): void {
  const textOf = (unit: string, size: number) =>
    Array.from({ length: (size * MB) / piece(unit).length }, () => piece(unit)).join("");
  const rates = HOSTILE.map((unit) => {
    // The texts are made first, so that collecting their garbage is not timed. Each is new, so no word is remembered.
    const rateAt = (size: number) =>
      median(Array.from({ length: 5 }, () => textOf(unit, size)).map((text) => throughput([text], 1, 1)));
    const [small, large] = [rateAt(0.1), rateAt(1)];
    return { unit, large, slowdown: small / large };
  });
  const [slowest] = rates.toSorted((a, b) => a.large - b.large);
  const slowdown = Math.max(...rates.map((rate) => rate.slowdown)).toFixed(1);
  report(`redact ${job}`, `${slowest?.large.toFixed(1)} MB/s at worst, on ${JSON.stringify(slowest?.unit)}`);
  report(`redact ${job}`, `at ten times the size, a byte takes at most ${slowdown}x as long`);
}

/** The traces in a folder, as one session: every field of every event, and the cut to size. */
function benchmarkTraces(folder: string): void {
  const traces = readdirSync(folder).map((name) => readTraceFile(join(folder, name)));
  const events = traces.flatMap((trace) => [...trace.events]);
  const rates = Array.from({ length: 200 }, () => {
    const redactor = new TraceRedactor((traces[0] as TraceStream).header, {
      homes: ["/home/person"],
      secrets: [githubToken()],
    });
    const start = process.cpuUsage();
    const scanned = events.map((event) => redactor.scan(event));
    for (const event of scanned) redactor.apply(event);
    const { user, system } = process.cpuUsage(start);
    return scanned.reduce((sum, { length }) => sum + length, 0) / (user + system);
  });
  report(`redact ${traces.length} real sessions`, `${median(rates).toFixed(0)} MB/s of their strings`);
}

function libraryFiles(names: string[], pattern: RegExp): string[] {
  return names.flatMap((name) => {
    const root = join(import.meta.dirname, "../node_modules", name);
    const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((file) => pattern.test(file));
    return files.map((file) => readFileSync(join(root, file), "utf8"));
  });
}

/** Mostly other people's files, which the rules were not written from. Long ones are cut as a harness cuts output. */
function ordinaryTexts(): Record<string, string[]> {
  const outputs = (texts: string[]) => texts.join("\n").match(/.{1,30000}/gs) ?? [];
  const code = libraryFiles(["hono", "zod", "kysely", "pg", "@types/node"], /\.(ts|js|md)$/);
  const logLine = (_: unknown, i: number) =>
    JSON.stringify({ id: uuid(i), url: `https://example.com/?q=red%20shoes&page=${i}`, msg: 'GET "/"', tokens: i });
  return {
    "source code and docs": code,
    "the same as JSON strings": code.map((text) => JSON.stringify({ text })),
    "Chinese, Japanese and Korean": outputs(libraryFiles(["typescript/lib"], /^(ja|ko|zh-..)\/.*json$/)),
    "minified code": outputs(libraryFiles(["playwright-core/lib/vite"], /\.js$/)),
    "a lock file": outputs(Array(10).fill(readFileSync(join(import.meta.dirname, "../package-lock.json"), "utf8"))),
    "JSON logs with escapes": outputs(Array.from({ length: 20_000 }, logLine)),
    "base64 of bytes": outputs([
      randomBytes(2 * MB)
        .toString("base64")
        .replace(/.{76}/g, "$&\n"),
    ]),
    "base64 of text": code.slice(0, 500).map(base64),
  };
}

/** By processor time, in the two steps that a trace takes. */
function throughput(texts: string[], secrets: number, runs = 5): number {
  const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  const rates = Array.from({ length: runs }, () => {
    const redactor = new Redactor({ homes: ["/home/person"], secrets: Array.from({ length: secrets }, githubToken) });
    const start = process.cpuUsage();
    const scanned = texts.map((text) => redactor.scan(text));
    for (const [i, text] of texts.entries()) redactor.find(text, scanned[i]);
    const { user, system } = process.cpuUsage(start);
    return bytes / (user + system);
  });
  return median(rates);
}

const peakMemory = (args: string[]) => `${Math.round(usage(args).peakMib)} MiB`;

async function benchmarkPage(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "trec-redact-"));
  const native = writeRecords(claudePath(process.env.CLAUDE_CONFIG_DIR ?? "", "/work/app", uuid(1)), []);
  const render = [TREC, "render", "--native-session-id", uuid(1), "--out", join(folder, "trec.html")];
  const share = [TREC, "share", "--local", "--native-session-id", uuid(1)];
  const replay = [native, "-o", join(folder, "peer.html")];
  try {
    for (const size of [1, 100, 1000]) {
      writeClaudeTranscript(native, size * MB);
      // A secret at the very end is the worst case: every event before it must be searched again.
      appendFileSync(
        native,
        jsonLines(
          [claudeRecords().reply(`Use ${githubToken()}.`)].map((record) => ({
            ...record,
            uuid: "last",
            parentUuid: undefined,
          })),
        ),
      );
      const job = `${size} MB transcript to a redacted page`;
      const peerPath = size <= 100 && which("claude-replay");
      if (size <= 100) {
        const contenders = {
          trec: command([process.execPath, ...render]),
          ...peer("claude-replay", command(["claude-replay", ...replay])),
          "share --local": command([process.execPath, ...share]),
        };
        await compare(job, contenders, 5);
      }
      const peerPeak = peerPath ? `, claude-replay ${peakMemory([realpathSync(peerPath), ...replay])}` : "";
      report(job, `at most ${peakMemory(render)}${peerPeak}`);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
    rmSync(native);
  }
}
