/** Whether the hooks will find `trec`. */

import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";

export const NOT_ON_PATH = {
  message: '"trec" is not on PATH, so the hooks will record nothing.',
  hint: 'Install it globally ("npm link" in a checkout), or link it into a folder on the PATH that the agent starts with.',
};

/** PATH as an agent would have it: without the folders that npx and npm scripts add for one command. */
export function agentPath(): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return process.env.npm_execpath ? folders.filter((folder) => !/node_modules\/\.bin\/?$/.test(folder)) : folders;
}

export function findTrec(): string | undefined {
  const isExecutable = (path: string) => {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  };
  const paths = agentPath().map((folder) => join(folder, "trec"));
  return paths.find((path) => orUndefined(() => isExecutable(path)));
}
