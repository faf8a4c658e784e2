/** Whether the hooks will find `trec`. */

import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

export const NOT_ON_PATH = {
  message: '"trec" is not on PATH, so the hooks will record nothing.',
  hint: 'Install it globally ("npm link" in a checkout), or link it into a folder on the PATH that the agent starts with.',
};

/** PATH as an agent would have it: without the folders that npx and npm scripts add for one command. */
export function lastingPath(): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return process.env.npm_execpath ? folders.filter((folder) => !/node_modules\/\.bin\/?$/.test(folder)) : folders;
}

export function findTrec(): string | undefined {
  return lastingPath()
    .map((folder) => join(folder, "trec"))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}
