/** The files that a program's command line names. */

import { isAbsolute } from "node:path";
import type { FileUse } from "./rule.ts";

const MAX_PATH_LENGTH = 4096;
const OPTION_WITH_VALUE = /^-[^=]+=/;
const SHELL_SEPARATORS = /[\s;&|<>()'"`=]+/;

/**
 * A whole argument, or the value of an `--option=value`, is an input. A word inside an argument, as in
 * `sh -c 'vim notes.txt'`, is likely to be one.
 */
export function programFiles(
  command: readonly string[],
  cwd = ".",
): Required<Pick<FileUse, "inputs" | "likelyInputs">> {
  const located = (word: string) => (isAbsolute(word) ? word : `${cwd}/${word}`);
  // A program's name with no slash is looked up on PATH.
  const words = command.map(String).filter((word, index) => index > 0 || word.includes("/"));
  const paths = (names: string[]) =>
    [...new Set(names)].filter((name) => name !== "" && name.length < MAX_PATH_LENGTH).map(located);
  return {
    inputs: paths(words.map((word) => word.replace(OPTION_WITH_VALUE, ""))),
    likelyInputs: paths(words.flatMap((word) => word.split(SHELL_SEPARATORS))),
  };
}
