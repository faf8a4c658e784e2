/** Runs one command in this process. The build joins it with each command to make that command's bundle. */

import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { badInput } from "../base/errors.ts";
import type { Command } from "./command.ts";
import { inProcess } from "./context.ts";
import { commandHelp } from "./help.ts";
import { parseCommandLine } from "./parse.ts";

/** Node replaces bytes that are not UTF-8 with U+FFFD, so such an argument would name a different file. */
function checkEncoding(words: string[]): void {
  const altered = words.find((word) => word.includes("\ufffd"));
  if (altered === undefined || process.platform !== "linux" || isUtf8(readFileSync("/proc/self/cmdline"))) return;
  const hint = "trec cannot pass it on unchanged. Reach the file through a link, or a glob under sh -c.";
  throw badInput("usage", `The argument ${JSON.stringify(altered.slice(0, 60))} is not UTF-8.`, hint);
}

export function execute(command: Command, name: string, words: string[]): void {
  inProcess(words, async (context) => {
    try {
      checkEncoding(words);
      const input = parseCommandLine(name, command, words);
      context.json = input.json === true;
      if (input.help) context.result(command, commandHelp(name, command));
      else await command.run(input as Parameters<Command["run"]>[0], context);
    } catch (error) {
      if (!(await command.absorb?.(error, context))) throw error;
    }
  });
}
