/** Text and then Enter submits a prompt in the client's own interface, with every kind of text and every core busy. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { availableParallelism, loadavg } from "node:os";
import { setTimeout } from "node:timers/promises";
import type * as Api from "../../../src/api/index.ts";
import type { Scenario, World } from "../world.ts";

const { connect }: typeof Api = createRequire(import.meta.url)("../../../dist/index.cjs");

const SESSION = "client";
const ROUNDS = 10;
const STOPPED_MS = 1500;
const START_TIMEOUT_MS = 60_000;
const ANSWER_TIMEOUT_MS = 10_000;

const words = (count: number) => Array.from({ length: count }, (_, index) => `word${index}`).join(" ");

interface Trial {
  /** `id` is new each time. */
  prompt(id: string): string;
  /** Default: one library call that types the prompt and Enter. */
  submit?(session: Api.Session, prompt: string, world: World): Promise<unknown>;
  /** What the model must be sent, if not the prompt. */
  expected?: string;
}

const paste: Trial["submit"] = (session, prompt) => session.send(`paste:${prompt}`, "enter");

async function inTwoCalls(session: Api.Session, prompt: string): Promise<void> {
  await session.type(prompt);
  await session.send("enter");
}

const inOneCommand: Trial["submit"] = (_, prompt, world) =>
  world.run("trec", "send", SESSION, `text:${prompt}`, "enter");

async function inTwoCommands(_: Api.Session, prompt: string, world: World): Promise<void> {
  await world.run("trec", "send", SESSION, `text:${prompt}`);
  await world.run("trec", "send", SESSION, "enter");
}

/** Stops the client as soon as it draws, which is after it has read the text and often before it has shown it. */
async function whileStopped(session: Api.Session, prompt: string): Promise<void> {
  const { pid } = await session.status();
  await session.type(prompt);
  await session.waitForChange();
  process.kill(-pid, "SIGSTOP");
  await Promise.all([session.send("enter"), setTimeout(STOPPED_MS).then(() => process.kill(-pid, "SIGCONT"))]);
}

const TRIALS: Record<string, Trial> = {
  short: { prompt: (id) => id },
  sentence: { prompt: (id) => `Please say hello to ${id}.` },
  long: { prompt: (id) => `${words(100)} ${id}` },
  "very long": { prompt: (id) => `${words(400)} ${id}` },
  "not ASCII": { prompt: (id) => `${id} café, 日本語 😀 です` },
  "several lines": { prompt: (id) => `First line\n${words(30)}\nLast line ${id}` },
  paste: { prompt: (id) => `Pasted ${id}`, submit: paste },
  "long paste": { prompt: (id) => `${words(200)}\n${words(200)}\n${id}`, submit: paste },
  "slash command": { prompt: () => "/init", expected: ".md" },
  "two calls": { prompt: (id) => `In two calls ${id}`, submit: inTwoCalls },
  "one trec send": { prompt: (id) => `In one command ${id}`, submit: inOneCommand },
  "two trec sends": { prompt: (id) => `${words(50)} ${id}`, submit: inTwoCommands },
  stopped: { prompt: (id) => `${words(20)} ${id}`, submit: whileStopped },
};

async function start(world: World): Promise<Api.Session> {
  const { client, home, project } = world;
  const { args, readyText } = client.interactive(home, project);
  await world.run("trec", "launch", "--name", SESSION, "--cols", "120", "--rows", "40", "--", client.program, ...args);
  const session = await connect(SESSION);
  await session.waitForText(readyText, { timeoutMs: START_TIMEOUT_MS });
  return session;
}

/** Whether the model was sent the prompt, and its answer shows. */
async function submits(world: World, session: Api.Session, trial: Trial, id: string): Promise<boolean> {
  const { model } = world;
  const prompt = trial.prompt(id);
  // A client may also ask the model for a title.
  model.script.splice(0, model.script.length, ...Array(5).fill({ say: `Answered ${id}.` }));
  model.requests.fill("");
  await (trial.submit?.(session, prompt, world) ?? session.send(`text:${prompt}`, "enter"));
  const answer = await session.waitForText(`Answered ${id}.`, { timeoutMs: ANSWER_TIMEOUT_MS }).catch(() => undefined);
  const expected = trial.expected ?? JSON.stringify(prompt).slice(1, -1);
  return answer !== undefined && model.requests.some((body) => body.includes(expected));
}

async function runTrials(world: World): Promise<void> {
  const failures: string[] = [];
  let count = 0;
  for (const [name, trial] of Object.entries(TRIALS)) {
    let session = await start(world);
    let submitted = 0;
    for (let round = 0; round < ROUNDS; round++) {
      if (await submits(world, session, trial, `n${++count}`)) submitted++;
      else {
        failures.push(`${name}:\n${await session.text()}`);
        await session.close();
        session = await start(world);
      }
    }
    await session.close();
    console.log(`      ${name}: ${submitted} of ${ROUNDS}, at load ${loadavg()[0]?.toFixed(1)}`);
  }
  assert.equal(failures.length, 0, `${failures.length} of ${count} were not submitted. The first was ${failures[0]}`);
}

export default {
  async run(world) {
    // `connect` finds sessions through this process's environment.
    process.env.TREC_RUNTIME_DIR = world.env.TREC_RUNTIME_DIR;
    const busyLoops = Array.from({ length: availableParallelism() }, () => spawn("sh", ["-c", "while :; do :; done"]));
    try {
      await runTrials(world);
    } finally {
      for (const loop of busyLoops) loop.kill();
      delete process.env.TREC_RUNTIME_DIR;
    }
  },
} satisfies Scenario;
