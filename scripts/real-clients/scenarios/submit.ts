/** Text and then Enter submits a prompt in the client's own interface: 100 times, with every kind of text. */

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { setTimeout } from "node:timers/promises";
import type * as Api from "../../../src/api/index.ts";
import type { Scenario, World } from "../world.ts";

const { launch }: typeof Api = createRequire(import.meta.url)("../../../dist/index.cjs");

const ROUNDS = 10;
const STOPPED_MS = 1500;
const START_TIMEOUT_MS = 60_000;
const ANSWER_TIMEOUT_MS = 10_000;

const words = (count: number) => Array.from({ length: count }, (_, index) => `word${index}`).join(" ");

interface Trial {
  /** `id` is new each time. */
  prompt(id: string): string;
  /** Default: one call that types the prompt and Enter. */
  submit?(session: Api.Session, prompt: string): Promise<void>;
  /** What the model must be sent, if not the prompt. */
  expected?: string;
}

const paste: Trial["submit"] = (session, prompt) => session.send(`paste:${prompt}`, "enter");

async function inTwoCalls(session: Api.Session, prompt: string): Promise<void> {
  await session.type(prompt);
  await session.send("enter");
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
  paste: { prompt: (id) => `Pasted ${id}`, submit: paste },
  "long paste": { prompt: (id) => `${words(200)}\n${words(200)}\n${id}`, submit: paste },
  command: { prompt: () => "/init", expected: ".md" },
  "two calls": { prompt: (id) => `In two calls ${id}`, submit: inTwoCalls },
  stopped: { prompt: (id) => `${words(20)} ${id}`, submit: whileStopped },
};

async function start({ client, home, project, env }: World): Promise<Api.Session> {
  const { args, readyText } = client.interactive(home, project);
  const session = await launch([client.program, ...args], { cwd: project, env, cols: 120, rows: 40 });
  await session.waitForText(readyText, { timeoutMs: START_TIMEOUT_MS });
  return session;
}

/** Whether the model was sent the prompt, and its answer shows. */
async function submits({ model }: World, session: Api.Session, trial: Trial, id: string): Promise<boolean> {
  const prompt = trial.prompt(id);
  // A client may also ask the model for a title.
  model.script.splice(0, model.script.length, ...Array(5).fill({ say: `Answered ${id}.` }));
  model.requests.fill("");
  await (trial.submit?.(session, prompt) ?? session.send(`text:${prompt}`, "enter"));
  const answer = await session.waitForText(`Answered ${id}.`, { timeoutMs: ANSWER_TIMEOUT_MS }).catch(() => undefined);
  const expected = trial.expected ?? JSON.stringify(prompt).slice(1, -1);
  return answer !== undefined && model.requests.some((body) => body.includes(expected));
}

export default {
  async run(world) {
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
      console.log(`      ${name}: ${submitted} of ${ROUNDS}`);
    }
    assert.equal(failures.length, 0, `${failures.length} of ${count} were not submitted. The first was ${failures[0]}`);
  },
} satisfies Scenario;
