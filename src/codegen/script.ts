/** A plan laid out as a script, in no language yet. All that the languages would do alike is decided here. */

import { basename, dirname, parse, relative } from "node:path";
import { MAX_DELAY_MS } from "../base/ranges.ts";
import type { Step } from "../input/steps.ts";
import type { Assertion } from "../plan/infer/assertions.ts";
import type { Cue } from "../plan/infer/cues.ts";
import type { Lead, Plan } from "../plan/plan.ts";
import { endsItself } from "../recording/events.ts";
import type { Size } from "../screen/frame.ts";
import { profileNamed } from "../terminal/profiles.ts";
import { copyName, fixtureOf } from "../verify/fixture.ts";

export type Statement =
  | Exclude<Step, { text: string }>
  | { kind: "text" | "paste" | "click-text"; text: string }
  /** Fails, with the screen, when the time runs out. With no `timeoutMs`, the library's default will do. */
  | { kind: "wait"; cue: Cue; timeoutMs?: number }
  /** One line of any text at all. */
  | { kind: "comment"; text: string }
  | { kind: "blank" };

/** Each field but `command` and the size is the launch option of that name, and is absent when not needed. */
export interface ScriptLaunch extends Size {
  /** Absent for the user's shell. */
  command?: string[];
  host?: string;
  record?: string;
  clean?: true;
  lenient?: true;
  prompts?: Record<string, string>;
}

export interface Script {
  /** The name of the script's own file, without its folder. */
  fileName: string;
  /** Lines for the top of the file. Any text at all may be in them. */
  about: string[];
  launch: ScriptLaunch;
  usesMouse: boolean;
  body: Statement[];
  /** How long to wait for the exit. Absent when the recorded program did not end by itself: the script stops it. */
  exitTimeoutMs?: number;
  test: {
    name: string;
    /** The recording's fixture, from the script's folder, and what to call its copy. */
    fixture?: { path: string; copyName: string };
    /** The script's, with the checks among them. */
    body: (Statement | { kind: "assert"; assertion: Assertion })[];
    /** The recorded status, and the checks of the last screen. */
    status?: number;
    lastAssertions: Assertion[];
    /** For the whole test. */
    timeoutMs: number;
  };
}

export interface ScriptWriter {
  /** The endings of a file's name that choose this language. The first is the usual one. */
  extensions: readonly [string, ...string[]];
  /** It writes a test: with assertions, and by default in the `screen` mode. */
  isTest?: true;
  /** What starts a comment of one line. */
  commentStart: string;
  write(script: Script): string;
}

export interface ScriptOptions {
  source: string;
  fileName: string;
  /** Where the script will be. */
  output: string;
  isTest?: boolean;
  recordFile?: string;
  includeOutputComments?: boolean;
  includeRawComments?: boolean;
}

/** How much later than recorded a prompt or the exit may come. */
const PATIENCE_MS = 30_000;
/** A test's wait gets a time of its own if the recorded program took longer. */
const SLOW_MS = 1000;
const MOUSE_STEPS = ["click", "click-text", "mouse-down", "mouse-up", "move", "drag", "scroll"];

function launchOf({ header, steps }: Plan, record: string | undefined): ScriptLaunch {
  const { cols, rows, shell, command, clean, profile } = header;
  const host = profileNamed(profile);
  const prompts = steps.flatMap(({ step, eventIndex }, i) => {
    const before = steps[i - 1];
    const prompt = before?.eventIndex === eventIndex && before.step.kind === "wait" ? before.step.text : "";
    return step.kind === "secret" ? [[step.name, prompt]] : [];
  });
  const last = steps.findLast(({ step }) => step.kind !== "mark")?.step;
  const mayBeNeedless =
    last?.kind === "resize" ||
    (last?.kind === "key" && last.ctrl && last.key === "d") ||
    steps.some(({ step }) => step.kind === "mouse-up" || step.kind === "move");
  return {
    ...(!shell && command?.length && { command }),
    cols,
    rows,
    ...(host && host !== "trec" && { host }),
    ...(record !== undefined && { record }),
    ...(clean && { clean }),
    // It also spares the program a resize at its start, which could wipe a cue from the screen.
    ...((mayBeNeedless || steps.some(({ wait }) => wait?.cue)) && { lenient: true }),
    ...(prompts.length > 0 && { prompts: Object.fromEntries(prompts) }),
  };
}

function aboutOf({ header, secrets }: Plan, { source, isTest }: ScriptOptions): string[] {
  const needs = [...header.envNames, ...secrets];
  return [
    `Repeats the terminal session in ${basename(source)}, and ${isTest ? "checks its results" : "exits with its status"}.`,
    ...(needs.length > 0 ? [`Set these environment variables first: ${needs.join(", ")}.`] : []),
  ];
}

/** A delay with time to spare, in round tens of seconds. */
const roomFor = (ms: number) => Math.min(MAX_DELAY_MS, PATIENCE_MS + Math.round(ms / 10_000) * 10_000);

function testOf({ header, ending }: Plan, options: ScriptOptions): Omit<Script["test"], "body"> {
  const fixture = fixtureOf(options.source);
  return {
    name: parse(options.source).name,
    fixture: fixture ? { path: relative(dirname(options.output), fixture), copyName: copyName(header.cwd) } : undefined,
    status: ending.exit?.status,
    lastAssertions: ending.wait?.assertions ?? [],
    timeoutMs: roomFor(PATIENCE_MS + 2 * ending.timeMs),
  };
}

export function layOut(plan: Plan, options: ScriptOptions): Script {
  const body: Script["test"]["body"] = [];
  const comment = (text: string) => body.push({ kind: "comment", text });
  let sleptMs = 0;
  const lead = ({ sleepMs, output, wait }: Lead) => {
    if (wait?.cue) {
      const timeoutMs = options.isTest && wait.tookMs < SLOW_MS ? undefined : roomFor(2 * wait.tookMs);
      body.push({ kind: "wait", cue: wait.cue, timeoutMs });
    }
    if (sleepMs > 0) body.push({ kind: "sleep", ms: sleepMs });
    sleptMs += sleepMs;
    if (options.includeOutputComments) for (const row of output) comment(`Output: ${row}`);
  };
  // Without its sleeps, a script gets ahead of the program, and a wait has that time to make up.
  const timeoutFor = (timeMs: number) => roomFor(Math.max(0, timeMs - sleptMs));

  let isAfterEnter = false;
  for (const { step, note, timeMs, ...before } of plan.steps) {
    lead(before);
    for (const assertion of before.wait?.assertions ?? []) body.push({ kind: "assert", assertion });
    // A paragraph is a command, and what came of it.
    if (isAfterEnter) body.push({ kind: "blank" });
    isAfterEnter = step.kind === "key" && step.key === "enter";
    if (note && options.includeRawComments) comment(note);
    body.push(
      step.kind === "wait"
        ? { kind: "wait", cue: { text: step.text }, timeoutMs: timeoutFor(timeMs) }
        : (step as Statement),
    );
  }
  const { exit, timeMs, sleepMs, output, wait } = plan.ending;
  const exits = endsItself(exit);
  lead({ sleepMs: exits ? 0 : sleepMs, output, wait });
  if (body.length > 0) body.push({ kind: "blank" });
  if (!exits) comment("The recorded program did not exit by itself, so this one need not either.");

  return {
    fileName: options.fileName,
    about: aboutOf(plan, options),
    launch: launchOf(plan, options.recordFile),
    usesMouse: plan.steps.some(({ step }) => MOUSE_STEPS.includes(step.kind)),
    body: body.filter((statement) => statement.kind !== "assert"),
    ...(exits && { exitTimeoutMs: timeoutFor(timeMs) }),
    test: { ...testOf(plan, options), body },
  };
}
