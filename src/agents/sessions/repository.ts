/** Which repository a folder is in, read from git's own files: running git for each of thousands of sessions is slow. */

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { orUndefined } from "../../base/or-undefined.ts";
import { listFolder } from "../../files/folders.ts";

interface Checkout {
  /** The top of the working tree. Outside git, the folder itself. */
  root: string;
  /** The git folder that all of a repository's worktrees share. Outside git, the folder itself. */
  repository: string;
}

/** The real path that a one-line git file, such as `commondir`, names. */
function followPointer(file: string): string | undefined {
  const target = orUndefined(() => readFileSync(file, "utf8"))?.replace(/^gitdir: /, "");
  return target === undefined ? undefined : orUndefined(() => realpathSync(resolve(dirname(file), target.trim())));
}

/** Undefined for a deleted folder, because it may have been a repository of its own. */
function checkoutOf(cwd: string): Checkout | undefined {
  const start = isAbsolute(cwd) ? orUndefined(() => realpathSync.native(cwd)) : undefined;
  if (start === undefined) return undefined;
  for (let root = start; ; root = dirname(root)) {
    const dotGit = join(root, ".git");
    const stat = orUndefined(() => statSync(dotGit, { throwIfNoEntry: false }));
    // A home folder that is kept in git does not count as the repository of the folders below it.
    if (stat && (root === start || root !== orUndefined(() => realpathSync(homedir())))) {
      const gitFolder = (stat.isFile() ? followPointer(dotGit) : realpathSync(dotGit)) ?? dotGit;
      return { root, repository: followPointer(join(gitFolder, "commondir")) ?? gitFolder };
    }
    if (root === dirname(root)) return { root: start, repository: start };
  }
}

/** The repository around `cwd`. A nested repository or a submodule is another one. Outside git, only `cwd` itself. */
export function repositoryAt(cwd: string) {
  const { root, repository } = checkoutOf(resolve(cwd)) ?? { root: cwd, repository: cwd };
  const known = new Map<string, Checkout | undefined>();
  const lookUp = (folder: string) => {
    if (!known.has(folder)) known.set(folder, checkoutOf(folder));
    return known.get(folder);
  };
  const worktrees = join(repository, "worktrees");
  const links = listFolder(worktrees).flatMap(({ name }) => followPointer(join(worktrees, name, "gitdir")) ?? []);
  return {
    /** The working tree that the caller is in. */
    root,
    roots: root === repository ? [root] : [root, ...[repository, ...links].map(dirname)],
    holds: (folder: string) => lookUp(folder)?.repository === repository,
    /** Whether the folder is in that working tree, and not only in the same repository. */
    isOwnCheckout: (folder: string) => lookUp(folder)?.root === root,
  };
}

/** The path with its links resolved, if it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** The repository's root, else the current folder. */
export function projectRoot(): string {
  return repositoryAt(process.cwd()).root;
}
