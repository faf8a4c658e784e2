/** Implements a command's `Context` for the real process: its output, its signals and its error report. */

import { writeSync } from "node:fs";
import { blockFor } from "../base/block.ts";
import { cannotRun, errnoOf, toTrecError } from "../base/errors.ts";
import { printable } from "../base/printable.ts";
import { FATAL_SIGNALS } from "../base/signals.ts";
import { fileError } from "../files/errors.ts";
import type { Context } from "./command.ts";

/** Writes synchronously, which avoids the start-up cost of `process.stdout`. Returns false if the reader has gone. */
export function print(fd: number, data: string | Uint8Array): boolean {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let sent = 0; sent < bytes.length; ) {
    try {
      sent += writeSync(fd, bytes, sent);
    } catch (error) {
      if (errnoOf(error) === "EPIPE" || errnoOf(error) === "EIO") return false;
      if (errnoOf(error) !== "EAGAIN") throw fileError(error, "write", "the output");
      blockFor(1);
    }
  }
  return true;
}

class ProcessContext implements Context {
  json: boolean;
  #interruption: AbortController | undefined;
  #interruptedStatus: number | undefined;

  constructor(json: boolean) {
    this.json = json;
  }

  result(value: unknown, text: string): void {
    if (this.json) print(1, `${JSON.stringify(value)}\n`);
    else if (text !== "") print(1, `${printable(text)}\n`);
  }

  notice(message: string): void {
    print(2, `${printable(message)}\n`);
  }

  interruption(): AbortSignal {
    if (this.#interruption) return this.#interruption.signal;
    const controller = new AbortController();
    this.#interruption = controller;
    for (const signal of FATAL_SIGNALS) {
      process.on(signal, () => {
        this.#interruptedStatus ??= 128 + process.getBuiltinModule("node:os").constants.signals[signal];
        controller.abort();
      });
    }
    return controller.signal;
  }

  /** Reports a failure, and returns the status to exit with. */
  fail(thrown: unknown): number {
    if (this.#interruptedStatus !== undefined) {
      this.result({ error: cannotRun("interrupted", "A signal ended the command.", "Run it again.") }, "");
      return this.#interruptedStatus;
    }
    if (errnoOf(thrown) === "EPIPE") return 0;
    const error = toTrecError(thrown);
    if (this.json) this.result({ error }, "");
    else this.notice(`trec: ${error.report()}`);
    if (process.env.TREC_DEBUG && thrown instanceof Error) this.notice(thrown.stack ?? "");
    return error.exitCode;
  }
}

/** Runs `job` as the whole work of this process. Any failure becomes an error report and an exit status. */
export function inProcess(words: string[], job: (context: ProcessContext) => Promise<void>): void {
  // --json is detected before parsing, so that a usage error is printed as JSON too.
  const options = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const context = new ProcessContext(options.includes("--json"));
  const exitWith = (error: unknown) => {
    try {
      process.exitCode = context.fail(error);
    } catch (unreported) {
      // Stdout cannot be written, so report that on stderr.
      process.exitCode = 3;
      new ProcessContext(false).fail(unreported);
    } finally {
      process.exit();
    }
  };
  process.on("uncaughtException", exitWith);
  // Exiting explicitly once all work is done saves the time that Node takes to free its heap.
  process.once("beforeExit", () => process.exit());
  job(context).catch(exitWith);
}
