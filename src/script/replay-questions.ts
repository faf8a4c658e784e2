/** What has to be settled with the user before a recording is run: their consent to a cast, and its secrets. */

import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { badInput } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import { type Recording, secretVariable } from "../recording/events.ts";
import { recordedLaunch } from "../session/record/recorded-launch.ts";

const canAsk = () => process.stdin.isTTY && process.stderr.isTTY;

async function ask(question: string, isHidden: boolean, signal: AbortSignal): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output: nowhere, terminal: isHidden });
  process.stderr.write(question);
  const unanswered = new Promise<never>((_, reject) => {
    reader.on("close", () => reject(badInput("cancelled", "Nothing was run.", "The question got no answer.")));
  });
  reader.on("SIGINT", () => process.emit("SIGINT", "SIGINT"));
  try {
    return await Promise.race([reader.question("", { signal }), unanswered]);
  } finally {
    reader.close();
    if (isHidden) process.stderr.write("\n");
  }
}

/** People expect a cast only to play, so running one takes a yes. A `.trec` passes. */
export async function confirmCast({ path, format, header }: Recording, signal: AbortSignal): Promise<void> {
  if (format === "trec") return;
  const words = recordedLaunch(header).command.map((word) => (/^[\w./=:-]+$/.test(word) ? word : JSON.stringify(word)));
  const warning = `${path} is a cast. Running it starts this command, and types the cast's input into it:\n  ${words.join(" ")}`;
  const hint = 'To only watch it, use "trec replay --output-replay". To run it without this question, add --yes.';
  if (!canAsk()) throw badInput("needs_consent", warning, hint);
  const answer = await ask(`${printable(warning)}\nRun it? [y/N] `, false, signal);
  if (!/^y(es)?$/i.test(answer.trim())) throw badInput("needs_consent", "Nothing was run.", hint);
}

/** Each secret's value, from its variable or else from the user. Reads the whole file, so damage shows now too. */
export async function gatherSecrets(recording: Recording, signal: AbortSignal): Promise<Record<string, string>> {
  const names: string[] = [];
  for (const event of recording.events({ borrow: true }))
    if (event.kind === "secret") names.push(secretVariable(names.length + 1));
  const missing = names.filter((name) => !process.env[name]);
  if (missing.length > 0 && !canAsk()) {
    const message = `${recording.path} needs a secret in ${missing.join(", ")}, which ${missing.length > 1 ? "are" : "is"} not set.`;
    throw badInput(
      "missing_secret",
      message,
      'Set it, or run from a terminal to be asked. "trec dump" shows each prompt.',
    );
  }
  const secrets: Record<string, string> = {};
  for (const name of names)
    secrets[name] = process.env[name] || (await ask(`Value of the secret ${name}: `, true, signal));
  return secrets;
}
