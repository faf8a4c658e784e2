/** The questions that `verify` and `replay` ask the user: consent to run or to go on, and secrets. */

import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { badInput } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import { type Recording, secretVariable } from "../recording/events.ts";
import { recordedLaunch } from "../session/record/recorded-launch.ts";
import { isTapePath } from "../tape/language/tape.ts";
import { ownFolder } from "./run-folder.ts";

const canAsk = () => process.stdin.isTTY;
/** A question must reach the user even when stderr is redirected. */
const show = (text: string) => (process.stderr.isTTY ? process.stderr.write(text) : writeFileSync("/dev/tty", text));

async function ask(question: string, isHidden: boolean, signal: AbortSignal): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output: nowhere, terminal: isHidden });
  show(question);
  const unanswered = new Promise<never>((_, reject) => {
    reader.on("close", () => reject(badInput("cancelled", "Nothing was run.", "The question got no answer.")));
  });
  reader.on("SIGINT", () => process.emit("SIGINT", "SIGINT"));
  try {
    return await Promise.race([reader.question("", { signal }), unanswered]);
  } finally {
    reader.close();
    if (isHidden) show("\n");
  }
}

async function agrees(question: string, signal: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${printable(question)} [y/N] `, false, signal)).trim());
}

/** People expect a cast only to play, so running one needs consent. A `.trec` needs none. */
export async function confirmCast(
  { path, format, header }: Recording,
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  if (format === "trec") return;
  const words = recordedLaunch(header).command.map((word) => (/^[\w./=:-]+$/.test(word) ? word : JSON.stringify(word)));
  const warning = `${path} is a cast. Running it starts this command in ${resolve(folder)}, and types the cast's input into it:\n  ${words.join(" ")}`;
  const hint = 'To only watch it, use "trec replay --output-replay". To run it without this question, add --yes.';
  if (!canAsk()) throw badInput("needs_consent", warning, hint);
  if (!(await agrees(`${warning}\nRun it?`, signal))) throw badInput("needs_consent", "Nothing was run.", hint);
}

/** Asks before a replay outside the recording's own folder. With no terminal to ask on, gives a notice. */
export async function confirmFolder(recording: Recording, notice: (text: string) => void, signal: AbortSignal) {
  const here = process.cwd();
  const own = ownFolder(recording) ?? recording.header.cwd;
  if (own === undefined || own === here) return;
  if (!canAsk()) return notice(`${recording.path} belongs in ${own}. Replaying it in ${here}.`);
  const question = `${recording.path} belongs in another folder.\n  Its folder:  ${own}\n  This folder: ${here}\nType its input here?`;
  if (await agrees(question, signal)) return;
  throw badInput("needs_consent", "Nothing was run.", "Change to its folder, or add --yes to run it here unasked.");
}

/** Parallel runs queue their questions on this promise. */
let lastQuestion: Promise<unknown> = Promise.resolve();

/** Asks whether to keep typing into a run that has diverged. False if there is no terminal. */
export async function confirmDivergence(path: string, reason: string, screen: string[], signal: AbortSignal) {
  if (!canAsk()) return false;
  const lines = [`${path} shows:`, ...screen.map((row) => `  │ ${row}`), reason, "Go on with the recorded input?"];
  // The end of input is a no.
  const answer = lastQuestion.then(() => agrees(lines.join("\n"), signal)).catch(() => false);
  lastQuestion = answer;
  const isAgreed = await answer;
  signal.throwIfAborted();
  return isAgreed;
}

/** This reads the whole file, so a damaged one fails here. */
export function recordedSecretNames(recording: Recording): string[] {
  const names: string[] = [];
  for (const event of recording.events({ borrow: true }))
    if (event.kind === "secret") names.push(secretVariable(names.length + 1));
  return names;
}

/** Each secret's value, from its variable or from the user. `path` is the file that needs them. */
export async function gatherSecrets(
  path: string,
  names: string[],
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const missing = names.filter((name) => !process.env[name]);
  if (missing.length > 0 && !canAsk()) {
    const message = `${path} needs a secret in ${missing.join(", ")}, which ${missing.length > 1 ? "are" : "is"} not set.`;
    const hint = `Set it, or run from a terminal to be asked.${isTapePath(path) ? "" : ' "trec dump" shows each prompt.'}`;
    throw badInput("missing_secret", message, hint);
  }
  const secrets: Record<string, string> = {};
  for (const name of names)
    secrets[name] = process.env[name] || (await ask(`Value of the secret ${name}: `, true, signal));
  return secrets;
}
