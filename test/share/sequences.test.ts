/** Random sequences of what a user and an agent do to a shared session. SEQUENCES=N runs more of them. */

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { shareFolder, spoolPath } from "../../src/agents/spool/paths.ts";
import { configPath } from "../../src/home/config.ts";
import { NO_NEW_CHOICES } from "../../src/publish/content/new-choices.ts";
import { runningUploader, stopUploader } from "../../src/share/live/uploader.ts";
import { shareAndUpload } from "../../src/share/share.ts";
import { chooseSessionSource, traceFileSource } from "../../src/share/source.ts";
import { hostedTrace, type Server, serve, stopServers } from "../server/serve.ts";
import { editedCopy, replacing, without } from "./edit.ts";
import { startProxy } from "./proxy.ts";
import { playSession } from "./session.ts";

let server: Server;
beforeAll(async () => {
  server = await serve();
});
afterAll(stopServers);

const STEPS = [
  ...["grow", "grow", "grow", "grow a subagent", "repeat what was edited out"],
  ...["share", "share", "share --new", "share --expires", "share --live", "stop the uploader"],
  ...["delete an event", "edit an event", "hide by a pattern", "share the first trace again"],
  ...["--omit-event", "--hide"],
  ...["delete the transcript", "delete the subagent", "delete the spool", "delete the saved trace"],
] as const;
const SEQUENCE = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.nat(99)), { minLength: 10, maxLength: 16 });
const RUNS = Number(process.env.SEQUENCES ?? 20);

/** Each reply holds one word of its own, by which the test follows it. */
const wordsIn = (text: string) => [...new Set(text.match(/word\d+x/g))];

async function play(steps: [(typeof STEPS)[number], number][]) {
  const session = playSession();
  const proxy = await startProxy(server.url);
  const config = readFileSync(configPath(), "utf8");
  const [removed, hiddenEverywhere] = [new Set<string>(), [] as string[]];
  let [url, count, shown] = ["", 0, [] as string[]];

  async function share(options = {}, path?: string) {
    const source = path ? traceFileSource(path) : chooseSessionSource({ nativeSessionId: session.id });
    const request = {
      source,
      server: proxy.url,
      token: server.token,
      interruption: () => new AbortController().signal,
    };
    const { published } = await shareAndUpload({
      ...request,
      added: NO_NEW_CHOICES,
      isFromFile: path !== undefined,
      ...options,
    });
    url = `${server.url}/s/${published.id}`;
  }
  /** A download from before the transcript was begun again is refused, and the user then edits a fresh one. */
  async function shareEdited(change) {
    const attempt = async () => share({}, editedCopy(await hostedTrace(url), change));
    await attempt().catch(async (error) => {
      expect(error.code).toBe("stale_trace");
      await share();
      await attempt();
    });
  }
  function say(text: string, inSubagent = false) {
    (inSubagent ? session.sayInSubagent : session.say)(text);
    session.hook("Stop", { last_assistant_message: text });
  }

  say("The reply about word0x.");
  await share();
  const first = await hostedTrace(url);
  try {
    for (const [step, pick] of steps) {
      shown = wordsIn(await hostedTrace(url));
      const word = shown[pick % shown.length];
      const removedBefore = [...removed];
      proxy.seen.length = 0;
      const fresh = `word${++count}x`;
      if (step === "grow" || step === "grow a subagent") say(`The reply about ${fresh}.`, step !== "grow");
      if (step === "repeat what was edited out") say(`Again ${hiddenEverywhere.join(" and ")}.`);
      if (step === "share") await share();
      if (step === "share --new") await share({ isNew: true });
      if (step === "share --expires") await share({ expiresInMs: 86_400_000 });
      if (step === "share --live" && existsSync(spoolPath(session.id))) await share({ isLive: true });
      if (step === "stop the uploader") await stopUploader(session.id);
      if (step === "delete an event" && word) await shareEdited(without(word));
      if (step === "edit an event" && word) await shareEdited(replacing(word, "something"));
      if (step === "--omit-event" && word) {
        const { id } = JSON.parse(await hostedTrace(url)).events.find(({ text }) => text?.includes(word));
        await share({ added: { ...NO_NEW_CHOICES, omit: { prompts: [], events: [{ id, scope: "event" }] } } });
      }
      if (step === "--hide" && word) await share({ added: { ...NO_NEW_CHOICES, hidden: [word] } });
      if (step === "hide by a pattern" && word) {
        writeFileSync(configPath(), `${config}\n[redaction]\npatterns = ['${word}']\n`);
        await share();
        writeFileSync(configPath(), config);
      }
      if (word && /^(delete an|edit an|hide|--)/.test(step)) removed.add(word);
      if (word && /^(edit an|hide|--hide)/.test(step)) hiddenEverywhere.push(word);
      if (step === "share the first trace again") {
        // It is refused once the transcript has been begun again.
        await share(
          {},
          editedCopy(first, () => {}),
        ).catch((error) => expect(error.code).toBe("stale_trace"));
      }
      if (step === "delete the transcript") rmSync(session.transcript, { force: true });
      if (step === "delete the subagent")
        rmSync(join(dirname(session.transcript), session.id), { recursive: true, force: true });
      if (step === "delete the spool") rmSync(spoolPath(session.id), { force: true });
      if (step === "delete the saved trace") rmSync(join(shareFolder(session.id), "trace.json"), { force: true });

      if (step === "grow" && runningUploader(session.id)) await expect.poll(() => hostedTrace(url)).toContain(fresh);
      const now = wordsIn(await hostedTrace(url));
      const sent = wordsIn(
        proxy
          .uploads()
          .map(({ body }) => body)
          .join(),
      );
      expect({ step, back: now.filter((word) => removed.has(word)) }).toEqual({ step, back: [] });
      expect({ step, sent: sent.filter((word) => removedBefore.includes(word)) }).toEqual({ step, sent: [] });
      expect({ step, lost: shown.filter((word) => !removed.has(word) && !now.includes(word)) }).toEqual({
        step,
        lost: [],
      });
    }
    say("The reply about word999x.");
    await share();
    await expect.poll(() => hostedTrace(url)).toContain("word999x");
    expect(wordsIn(await hostedTrace(url)).filter((word) => removed.has(word))).toEqual([]);
  } finally {
    await stopUploader(session.id);
    writeFileSync(configPath(), config);
    proxy.close();
  }
}

test("removed text never comes back, and nothing else goes", { timeout: RUNS * 15_000 }, async () => {
  await fc.assert(fc.asyncProperty(SEQUENCE, play), { numRuns: RUNS, endOnFailure: true });
});
