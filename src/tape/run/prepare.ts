/** Prepares what a tape's terminal starts in: its folder, its home, the programs that it requires, and its `Setup`. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { cannotRun, TrecError } from "../../base/errors.ts";
import { onFile } from "../../files/errors.ts";
import { checkProgram } from "../../pty/check-program.ts";
import { beforeProcessEnds } from "../../pty/exit-cleanup.ts";
import { hostedEnvironment } from "../../session/program/environment.ts";
import { placeText, secretNames, type Tape } from "../language/tape.ts";
import { fixtureOf, inCopyOf } from "./fixture.ts";
import { programOf, type TapeProgram } from "./shell.ts";

/** The names of a fixture's copy. Calibration uses each in turn, and every other run the first. */
export const COPY_NAMES = ["trec-work", "trec-copy", "trec-spare"];

const HOME_VARIABLES = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"];
const SHOWN_SETUP_LINES = 20;

export interface PlaceOptions {
  /** Where a tape with no fixture runs, in place of its own choice. */
  cwd?: string;
  /** These win over the tape's `Env`. */
  env?: TapeProgram["env"];
  copyName?: string;
  signal: AbortSignal;
}

export type PreparedRun = TapeProgram & { cwd: string };

/** What a `Setup` line leaves running, such as a server, lives until `stop` is called. */
async function runSetup(
  { line, place }: Tape["setups"][number],
  run: PreparedRun,
  log: string,
  stops: (() => void)[],
  signal: AbortSignal,
) {
  // A pipe would stay open as long as a background job does.
  const output = openSync(log, "w");
  const env = hostedEnvironment("trec", run.cwd, run.env);
  const child = spawn("sh", ["-c", line], { cwd: run.cwd, env, stdio: ["ignore", output, output], detached: true });
  closeSync(output);
  const kill = () => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // Nothing of it is left.
    }
  };
  stops.push(kill, beforeProcessEnds(kill));
  const [status, endSignal] = await once(child, "exit", { signal });
  if (status === 0) return;
  const screen = readFileSync(log, "utf8").trimEnd().split("\n").slice(-SHOWN_SETUP_LINES).filter(Boolean);
  const message = `${placeText(place)}: Setup ended with ${endSignal ?? `status ${status}`}.`;
  throw cannotRun("setup_failed", message, `The terminal was not started. The line is: ${line}`, { screen });
}

function checkRequired({ required, path }: Tape, { cwd, env }: PreparedRun): void {
  for (const name of required) {
    try {
      checkProgram([name], cwd, hostedEnvironment("trec", cwd, env));
    } catch (error) {
      if (!(error instanceof TrecError)) throw error;
      throw cannotRun(
        "missing_program",
        `${path} requires ${name}, which was not found.`,
        "Install it, or add its folder to PATH.",
      );
    }
  }
}

/** The folder of a tape that has no fixture. */
export function ownFolderOf({ path, settings }: Tape, cwd?: string): string {
  const folder = cwd ?? (settings.Folder === undefined ? "." : resolve(dirname(path), settings.Folder));
  return onFile("read", folder, () => realpathSync(folder));
}

/** Runs `job` once all is prepared, and then removes what was made for it. */
export function withPreparedRun<T>(
  tape: Tape,
  options: PlaceOptions,
  job: (run: PreparedRun) => Promise<T>,
): Promise<T> {
  const { command, env: shellEnv } = programOf(tape);
  const without = (names: string[]) => Object.fromEntries(names.map((name) => [name, null]));

  async function runIn(cwd: string, home: string): Promise<T> {
    const homeEnv = tape.settings.CleanHome && { HOME: home, ...without(HOME_VARIABLES) };
    const env = { ...shellEnv, ...homeEnv, ...tape.env, ...options.env, ...without(secretNames(tape)) };
    const run = { command, cwd, env };
    const stops: (() => void)[] = [];
    checkRequired(tape, run);
    try {
      for (const setup of tape.setups) await runSetup(setup, run, join(home, "..", "setup.log"), stops, options.signal);
      return await job(run);
    } finally {
      for (const stop of stops) stop();
    }
  }

  const fixture = fixtureOf(tape.path);
  return inCopyOf(undefined, "trec-home", (home) =>
    fixture
      ? inCopyOf(fixture, options.copyName ?? COPY_NAMES[0], (cwd) => runIn(cwd, home))
      : runIn(ownFolderOf(tape, options.cwd), home),
  );
}
