/** What a session does for steps that come from a recording, and so cannot look at the screen for themselves. */

import { badInput } from "../../base/errors.ts";
import type { Step } from "../../input/steps.ts";
import { DEFAULTS } from "../contract.ts";
import type { HostedProgram, ProgramSettings } from "../program/hosted-program.ts";
import { recordedLaunch } from "../record/recorded-launch.ts";
import { asksForSecret, promptText } from "../secrets/secret-prompt.ts";
import { failure } from "../waits/failures.ts";

/** The least time that a program gets to ask for a secret. */
const PROMPT_TIMEOUT_MS = 30_000;
/** A prompt that has just read its answer needs a moment to stop looking like one. */
const ANSWER_MS = 50;

/** Applies `clean` and `prompts` to the command and its environment. */
export function settingsToRun(settings: ProgramSettings): ProgramSettings {
  const names = Object.keys(settings.prompts);
  const missing = names.filter((name) => process.env[name] === undefined);
  if (missing.length > 0) {
    const message = `The session needs a secret in ${missing.join(", ")}, which ${missing.length > 1 ? "are" : "is"} not set.`;
    throw badInput("missing_secret", message, "Set it to what should be typed at the prompt.");
  }
  const { cols, rows, clean } = settings;
  const header = { cols, rows, clean, command: [...settings.command], shell: false, envNames: [] };
  const { command, env } = clean ? recordedLaunch(header) : settings;
  const hidden = Object.fromEntries(names.map((name) => [name, null]));
  return { ...settings, command, env: { ...env, ...hidden, ...settings.env } };
}

/** The tail of a gesture, or the end of input, that the program no longer needs. */
export function isNeedless(step: Step, { exit, terminal }: HostedProgram): boolean {
  if (step.kind === "mouse-up" || step.kind === "move") return exit !== null || terminal.modes.mouseTracking === "none";
  return exit !== null && (step.kind === "resize" || (step.kind === "key" && step.ctrl && step.key === "d"));
}

/** A secret that is typed anywhere but at its prompt would be shown, or run as a command. */
export async function awaitPrompt(program: HostedProgram, prompt: string, givenMs: number, signal?: AbortSignal) {
  const timeoutMs = Math.max(givenMs, PROMPT_TIMEOUT_MS);
  const { pty, terminal } = program;
  const isAsking = (recheckIn: (ms: number) => void) => {
    if (program.exit) return true;
    // No event tells of a change in the terminal's settings.
    recheckIn(10);
    const sinceInputMs = performance.now() - (program.lastInputAt ?? 0);
    if (pty.hasUnreadInput || sinceInputMs < ANSWER_MS) return undefined;
    const { echo, canonical } = pty.lineSettings;
    const frame = terminal.frame();
    if (!echo && (canonical || asksForSecret(frame))) return true;
    // The same words may be left from an earlier prompt, with a shell's after them.
    const shown = promptText(frame);
    const isStale = /[$#%]$/.test(shown) && !shown.endsWith(prompt);
    const isSame = prompt === "" ? shown === "" && !echo : shown.includes(prompt) && !isStale;
    return (isSame && sinceInputMs >= DEFAULTS.settleMs) || undefined;
  };
  if (await program.until(isAsking, timeoutMs, signal)) return;
  const message = `The prompt for a secret did not come within ${timeoutMs} ms, so the secret was not typed.`;
  throw failure(program, "wait_timed_out", message, "Allow more time if the program is only slow.");
}
