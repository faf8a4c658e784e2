import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { repositoryAt } from "../sessions/repository.ts";

/** The path with its links resolved, if it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** The repository's root, else the current folder. */
export function projectRoot(): string {
  return repositoryAt(process.cwd()).root;
}
