/** Lays a plan out as a `Script`, which is the same for every language. A `ScriptWriter` then prints it. */

import { basename, dirname, isAbsolute, normalize, parse, relative, resolve, sep } from "node:path";
import { badInput } from "../base/errors.ts";
import { MAX_DELAY_MS } from "../base/ranges.ts";
import type { Step } from "../input/steps.ts";
import { isEnter } from "../plan/infer/cued-input.ts";
import type { Cue } from "../plan/infer/cues.ts";
import type { BeforeStep, Plan } from "../plan/plan.ts";
import { endsItself } from "../recording/events.ts";
import type { Size } from "../screen/frame.ts";
import { copyName, fixtureOf, hasLinkOutside } from "../tape/run/fixture.ts";
import { profileNamed } from "../terminal/profiles.ts";
import type { TestItem } from "./test-screens.ts";

export type Statement =
  | Exclude<Step, { text: string }>
  | { kind: "text" | "paste" | "click-text"; text: string }
  /** With no `timeoutMs`, the library's default applies. */
  | { kind: "wait"; cue: Cue; timeoutMs?: number }
  /** Recorded text, which a writer must escape. */
  | { kind: "comment"; text: string }
  | { kind: "blank" };

/** The SDKs' launch options. Those that the script does not need are absent. */
interface ScriptLaunch extends Size {
  /** Absent for the user's shell. */
  command?: string[];
  host?: string;
  record?: string;
  clean?: true;
  lenient?: true;
  prompts?: Record<string, string>;
}

/** Waits for the screen to match a block. */
export interface ScreenAssertion {
  kind: "screen";
  lines: string[];
  timeoutMs?: number;
}

export interface Script {
  fileName: string;
  /** Lines for the opening comment. Writers must escape them. */
  about: string[];
  launch: ScriptLaunch;
  body: Statement[];
  /** How long to wait for the exit. Absent when the recorded program did not end by itself: the script stops it. */
  exitTimeoutMs?: number;
  test: {
    name: string;
    /** The path of the recording's fixture from the script's folder, and the name for its copy. */
    fixture?: { path: string; copyName: string; hasLinkOutside: boolean };
    body: (Statement | ScreenAssertion)[];
    exitStatus?: number;
    /** The screen after the exit. */
    lastScreen?: ScreenAssertion;
    timeoutMs: number;
  };
}

export interface ScriptWriter {
  /** The endings of a file's name that choose this language. The first is the usual one. */
  extensions: readonly [string, ...string[]];
  /** The output is a test: it has assertions, and its default timing mode is `screen`. */
  isTest?: true;
  commentStart: string;
  write(script: Script): string;
}

interface ScriptOptions {
  source: string;
  fileName: string;
  /** Where the script will be. */
  output: string;
  isTest?: boolean;
  /** For a test in the `screen` timing mode. They take the place of the plan's steps. */
  testItems?: TestItem[];
  recordFile?: string;
  includeOutputComments?: boolean;
  includeRawComments?: boolean;
}

/** How much later than recorded a prompt or the exit may come. */
const SPARE_MS = 30_000;
/** In a test, a wait gets its own timeout only if the recorded program took at least this long. */
const SLOW_MS = 1000;

/** The path for a script to record to. It is made absolute if, from another folder, it could overwrite `source`. */
export function recordPath(source: string, recordFile: string | undefined): string | undefined {
  if (recordFile === undefined) return undefined;
  if (recordFile === "") throw badInput("usage", "--record-file is empty.", "Name a file, such as rerun.trec.");
  const tail = normalize(recordFile).replace(/^(\.\.[\\/])+/, "");
  return !isAbsolute(tail) && resolve(source).endsWith(sep + tail) ? resolve(recordFile) : recordFile;
}

/** A script runs today's `$SHELL`. A test compares screens, so it keeps a clean recording's own. */
function launchOf({ header, steps }: Plan, { recordFile: record, isTest }: ScriptOptions): ScriptLaunch {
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
    ...(command?.length &&
      (!shell || (clean && isTest)) && { command: shell ? command.map((path) => basename(path)) : command }),
    cols,
    rows,
    ...(host && host !== "trec" && { host }),
    ...(record !== undefined && { record }),
    ...(clean && { clean }),
    // `lenient` skips needless steps, and the resize at the start, which could wipe a cue from the screen.
    ...((mayBeNeedless || steps.some(({ wait }) => wait?.cue)) && { lenient: true }),
    ...(prompts.length > 0 && { prompts: Object.fromEntries(prompts) }),
  };
}

/** A timeout for something that took `ms`, in round tens of seconds. */
const timeoutFor = (ms: number) => Math.min(MAX_DELAY_MS, SPARE_MS + Math.round(ms / 10_000) * 10_000);

function testStatements(item: TestItem): Script["test"]["body"] {
  if (item.kind === "step") return Array(item.count).fill(item.step);
  if (item.kind === "passing") return [{ kind: "wait", cue: { text: item.text } }];
  if (item.kind === "unsettled") return [{ kind: "wait", cue: { idle: true } }];
  if (item.kind === "exit") return [];
  const timeoutMs = item.tookMs < SLOW_MS ? undefined : timeoutFor(2 * item.tookMs);
  return [{ kind: "screen", lines: item.lines, timeoutMs }, { kind: "blank" }];
}

/** The statements before the exit, and the screen after it. */
function testBody(items: TestItem[]): Pick<Script["test"], "body" | "lastScreen"> {
  const exitAt = items.findIndex(({ kind }) => kind === "exit");
  const [before, after] = exitAt < 0 ? [items, []] : [items.slice(0, exitAt), items.slice(exitAt)];
  const lastScreen = after.flatMap(testStatements).find((statement) => statement.kind === "screen");
  return { body: before.flatMap(testStatements), lastScreen };
}

export function layOut(plan: Plan, options: ScriptOptions): Script {
  const body: Statement[] = [];
  const { fileName, source, output, isTest } = options;
  const comment = (text: string) => body.push({ kind: "comment", text });
  let sleptMs = 0;
  const addBefore = ({ sleepMs, output: rows, wait }: BeforeStep) => {
    if (wait?.cue) {
      body.push({ kind: "wait", cue: wait.cue, timeoutMs: timeoutFor(2 * wait.tookMs) });
    }
    if (sleepMs > 0) body.push({ kind: "sleep", ms: sleepMs });
    sleptMs += sleepMs;
    if (options.includeOutputComments) for (const row of rows) comment(`Output: ${row}`);
  };
  // A script that sleeps less than the user paused reaches a wait early, so the timeout adds the difference.
  const timeoutAt = (timeMs: number) => timeoutFor(Math.max(0, timeMs - sleptMs));

  let isAfterEnter = false;
  for (const { step, note, timeMs, ...before } of plan.steps) {
    addBefore(before);
    // A blank line separates each command, with its results, from the next.
    if (isAfterEnter) body.push({ kind: "blank" });
    isAfterEnter = isEnter(step);
    if (note && options.includeRawComments) comment(note);
    if (step.kind === "wait") body.push({ kind: "wait", cue: { text: step.text }, timeoutMs: timeoutAt(timeMs) });
    else body.push(step as Statement);
  }
  const { exit, timeMs, sleepMs } = plan.ending;
  const exits = endsItself(exit);
  addBefore({ ...plan.ending, sleepMs: exits ? 0 : sleepMs });
  if (body.length > 0) body.push({ kind: "blank" });
  if (!exits) comment("The recorded program did not exit by itself, so this one need not either.");

  const { header, secrets } = plan;
  const needs = [...header.envNames, ...secrets];
  const fixture = fixtureOf(source);
  return {
    fileName,
    about: [
      `Repeats the terminal session in ${basename(source)}, and ${isTest ? "checks its results" : "exits with its status"}.`,
      ...(needs.length > 0 ? [`Set these environment variables first: ${needs.join(", ")}.`] : []),
    ],
    launch: launchOf(plan, options),
    body,
    ...(exits && { exitTimeoutMs: timeoutAt(timeMs) }),
    test: {
      name: parse(source).name,
      fixture: fixture
        ? {
            path: relative(dirname(output), fixture),
            copyName: copyName(header.cwd),
            hasLinkOutside: hasLinkOutside(fixture),
          }
        : undefined,
      ...(options.testItems ? testBody(options.testItems) : { body }),
      exitStatus: exit?.status,
      timeoutMs: timeoutFor(SPARE_MS + 2 * timeMs),
    },
  };
}
