/** What sessions cost: one call to it, keeping it idle, and many in one process. Memory is read from /proc, so needs Linux. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { RpcClient } from "../src/control/rpc/client.ts";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { command, compare, NODE_START, peer, report, reportUsage, usage } from "./measure.ts";

const trec = (...args: string[]) => command([process.execPath, TREC, ...args]);
const SHELL = ["env", "PS1=ready> ", "sh"];

async function calls(): Promise<void> {
  trec("launch", "--name", "s", "--", ...SHELL)();
  if (which("termctrl")) command(["termctrl", "start", "s", "--", ...SHELL])();
  try {
    for (const args of [
      ["wait", "s", "ready>"],
      ["show", "s"],
      ["send", "s", "enter"],
    ]) {
      const contenders = { trec: trec(...args), node: NODE_START, ...peer("termctrl", command(["termctrl", ...args])) };
      await compare(`${args[0]} on a settled session`, contenders, 41);
    }
  } finally {
    if (which("termctrl")) command(["termctrl", "stop", "s"])();
    trec("close", "s")();
  }
}

async function idle(): Promise<void> {
  const names = Array.from({ length: 20 }, (_, i) => `idle${i}`);
  for (const name of names) trec("launch", "--name", name, "--", ...SHELL)();
  for (const name of names) trec("wait", name, "ready>")();
  const pids = names.map(
    (name) => JSON.parse(readFileSync(join(`${process.env.TREC_RUNTIME_DIR}`, `${name}.session`), "utf8")).keeperPid,
  );
  const total = (file: string, pick: (text: string) => number) =>
    pids.reduce((sum, pid) => sum + pick(readFileSync(`/proc/${pid}/${file}`, "utf8")), 0);
  const ticks = () => total("stat", (stat) => Number(stat.split(" ")[13]) + Number(stat.split(" ")[14]));
  const megabytes = () =>
    (total("smaps_rollup", (text) => Number(/^Pss: +(\d+)/m.exec(text)?.[1])) / 1000 / names.length).toFixed(1);
  const fresh = megabytes();
  // V8 tidies its heap once, some seconds after start.
  await pause(15_000);
  const before = ticks();
  await pause(5000);
  report(
    "20 idle sessions",
    `${fresh} MB PSS each, then ${megabytes()}; ${(ticks() - before) * 10} ms of CPU between them in 5 s`,
  );
}

const LIBRARY = JSON.stringify(join(dirname(TREC), "index.cjs"));
const WORK = ["wait:ready>", "text:seq -f '%g 漢字かな한글 😀' 2000; echo $((6*7))done", "enter", "wait:42done"];

/** Each terminal starts a shell, fills its scrollback with wide text, is read, and is closed. */
async function many(count: number, cols: number, rows: number): Promise<void> {
  const job = `${count} terminals of ${cols}x${rows} at once`;
  const script = `Promise.all(Array.from({ length: ${count} }, async () => {
    const session = await require(${LIBRARY}).launch(${JSON.stringify(SHELL)}, { cols: ${cols}, rows: ${rows} });
    await session.send(${JSON.stringify(WORK)}, { timeoutMs: 120000 });
    await session.text({ deadlineMs: 0 });
    return session;
  })).then((sessions) => sessions.map((session) => session.close()))`;
  reportUsage(`${job}, library`, ["-e", script]);

  const start = performance.now();
  const child = spawn(process.execPath, [TREC, "driver"]);
  const client = new RpcClient(child.stdout, child.stdin);
  const drive = async () => {
    const { session } = (await client.call("launch", { command: SHELL, cols, rows })) as { session: string };
    await client.call("send", { session, steps: WORK, timeoutMs: 120_000, show: true, deadlineMs: 0 });
  };
  await Promise.all(Array.from({ length: count }, drive));
  const peakKib = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]);
  child.stdin.end();
  await once(child, "close");
  report(`${job}, driver`, `${Math.round(performance.now() - start)} ms, ${Math.round(peakKib / 1024)} MiB at peak`);
}

/** The same flood with and without a secret to mask. */
async function masking(): Promise<void> {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "flood"),
    "The quick brown fox jumps over the lazy dog, and back again 42 times.\n".repeat(714_000),
  );
  const flood = (step: string) => () => {
    const script = `require(${LIBRARY}).launch(["sh", "-c", "echo go; read x; cat flood; echo THE END"]).then(
      (session) => session.send(["wait:go", "${step}", "enter", "wait:THE END"], { timeoutMs: 120000 }))`;
    return usage(["-e", script], { cwd, env: { ...process.env, WORD: ["tr0ub4", "dor&3Zq9"].join("") } }).cpuMs;
  };
  await compare("CPU for 50 MB of output", { "with a secret": flood("secret:WORD"), without: flood("text:word") }, 5);
}

export default async function sessions(): Promise<void> {
  try {
    await calls();
    await idle();
    await many(200, 80, 24);
    await many(20, 400, 120);
    await masking();
  } finally {
    trec("close", "--all")();
  }
}
