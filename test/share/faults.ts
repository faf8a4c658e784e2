/**
 * Shares growing sessions and their terminals live while the server and the uploader are killed at random points, and requests and replies
 * are dropped or repeated. Each hosted trace must equal a one-shot share, both while live and at the end.
 */

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { terminalsFolder } from "../../src/agents/terminals/store.ts";
import { TrecWriter } from "../../src/recording/trec-writer.ts";
import { jsonLines } from "../agents/native.ts";
import { hostedTrace, serve, until } from "../server/serve.ts";
import { type Running, startTrec } from "../support/cli.ts";
import { HEADER, output } from "../support/recordings.ts";
import { type Exchange, startProxy } from "./proxy.ts";
import { giveAway, type PlayedSession, plainSecret, playSession, vendorKey } from "./session.ts";

const FAULTS = ["drop request", "drop reply", "repeat", "repeat later", "kill server", "kill uploader"] as const;
type Fault = (typeof FAULTS)[number];

const STEPS = ["reply", "burst", "subagent", "usage", "late result", "secret", "half a line"] as const;

/** Every fault strikes once a round, in any order, between requests that pass. */
const ROUND = fc.record({
  faults: fc.shuffledSubarray([...FAULTS, undefined, undefined, undefined], { minLength: FAULTS.length + 3 }),
  killDelayMs: fc.nat(12),
  steps: fc.array(fc.constantFrom(...STEPS), { minLength: 12, maxLength: 12 }),
});

/** Writes the start of a step, and gives what finishes it later. */
function playStep(session: PlayedSession, step: (typeof STEPS)[number], n: number): (() => void) | undefined {
  const { reply, call, result } = session.records;
  const counted = (output_tokens: number) => reply(`Part ${n}`, { id: `m${n}`, usage: { output_tokens } });
  if (step === "reply") session.say(`Step ${n} used ${vendorKey()}.`);
  if (step === "burst") for (let i = 0; i < 150; i++) session.say(`Line ${i} of step ${n}.`);
  if (step === "subagent") session.sayInSubagent(`Helping with ${n}.`);
  if (step === "usage") session.write(counted(4), counted(61));
  if (step === "late result") {
    session.write(call(`call${n}`, "Bash", { command: "make" }));
    return () => session.write(result(`call${n}`, "done"));
  }
  if (step !== "secret") return undefined;
  session.say(`It printed ${plainSecret(n)} once.`);
  return () => session.say(giveAway(plainSecret(n)));
}

/** A terminal of the session, whose recording grows. */
function playTerminal({ id }: PlayedSession) {
  mkdirSync(terminalsFolder(id), { recursive: true });
  const onFailure = (error: Error) => {
    throw error;
  };
  const writer = new TrecWriter(join(terminalsFolder(id), "a1.trec"), HEADER, { overwrite: false, onFailure });
  let timeMs = 0;
  const print = (line: string) => {
    timeMs += 500;
    writer.write({ timeMs, kind: "marker", name: JSON.stringify({ note: "call", session: id, looks: true }) });
    writer.write(output(timeMs, `${line}\r\n`));
    writer.flush();
  };
  return { print, close: () => writer.close() };
}

export async function runFaults(options: { rounds: number; seed: number; database?: string; onRound?(): void }) {
  let server = await serve({ database: options.database });
  const proxy = await startProxy(server.url);
  const env = { TREC_SERVER: proxy.url, TREC_TOKEN: server.token };
  const counts = Object.fromEntries(FAULTS.map((fault) => [fault, 0])) as Record<Fault, number>;
  let uploader: Running | undefined;
  try {
    const rounds = fc.sample(ROUND, { numRuns: options.rounds, seed: options.seed });
    for (const [round, { faults, killDelayMs, steps }] of rounds.entries()) {
      const session = playSession();
      const terminal = playTerminal(session);
      proxy.seen.length = 0;
      const { id } = await session.share([], { env });
      const flags = ["--native-session-id", session.id, "--poll-ms", "10", "--quiet-ms", "0", "--json"];
      uploader = startTrec(["daemon", ...flags], { env });
      const repeats: (() => Promise<unknown>)[] = [];
      const recoveries: Promise<void>[] = [];

      const kill = async (victim: Fault) => {
        await sleep(killDelayMs);
        if (victim === "kill server") {
          await server.stop("SIGKILL");
          server = await server.restart();
          return;
        }
        uploader?.child.kill("SIGKILL");
        await uploader?.done;
        uploader = startTrec(["daemon", ...flags], { env });
      };
      proxy.handle = async ({ forward, response, path }: Exchange) => {
        const fault = path.includes("/entries") ? faults.shift() : undefined;
        if (fault) counts[fault]++;
        if (fault === "drop request") return response.destroy();
        if (fault?.startsWith("kill")) recoveries.push(kill(fault));
        if (fault === "repeat later") repeats.push(forward);
        if (fault === "repeat") await forward();
        const answer = await forward();
        return fault === "drop reply" ? response.destroy() : answer();
      };

      const later: (() => void)[] = [];
      for (let n = 0; faults.length > 0; n++) {
        const step = steps[n % steps.length] ?? "reply";
        const [left, sent] = [faults.length, jsonLines([session.records.reply(`Step ${n} is done: é.`)])];
        // A line that is cut inside a character, and finished after the uploader has had time to see it.
        const cut = step === "half a line" ? Buffer.from(sent).indexOf("é") + 1 : 0;
        session.writeBytes(Buffer.from(sent).subarray(0, cut));
        if (cut > 0) await sleep(25);
        session.writeBytes(Buffer.from(sent).subarray(cut));
        if (n % 3 === 2) later.shift()?.();
        const finish = playStep(session, step, n);
        if (finish) later.push(finish);
        terminal.print(`${step} ${n}: ${step === "secret" ? plainSecret(n) : vendorKey()}`);
        await until(`an upload in round ${round}`, () => faults.length < left);
      }
      for (const finish of later) finish();
      await Promise.all(recoveries);

      const link = `${server.url}/s/${id}`;
      const live = await session.expected();
      await until(`the live trace of round ${round} to be right`, async () => (await hostedTrace(link)) === live);
      for (const repeat of repeats) await repeat();
      if ((await hostedTrace(link)) !== live) throw new Error(`A late repeat changed the trace in round ${round}.`);
      terminal.close();
      session.hook("SessionEnd");
      const { reason } = JSON.parse((await uploader.done).stdout);
      const hosted = await hostedTrace(link);
      if (reason !== "ended" || hosted !== (await session.expected())) throw new Error(`Round ${round} ended wrong.`);
      if (!hosted.includes('"terminal_screens"')) throw new Error(`Round ${round} shared no terminal.`);
      if (/vK8qZr2m/.test(hosted) || proxy.seen.some(({ body }) => body.includes(vendorKey()))) {
        throw new Error(`A secret got out in round ${round}.`);
      }
      options.onRound?.();
    }
    return counts;
  } finally {
    uploader?.child.kill("SIGKILL");
    proxy.close();
    await server.stop("SIGKILL");
  }
}
