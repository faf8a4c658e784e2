/** What the project's folder tells redaction: the variables of its ignored `.env` files, and its git objects. */

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { parseEnv } from "node:util";
import { orUndefined } from "../../base/or-undefined.ts";
import { listFolder, statFile } from "../../files/folders.ts";
import { isSecretFile } from "../../redact/rules/secret-files.ts";

const ENV_FILE = /(?:^|\/)(?:\.env[\w.-]*|[\w.-]+\.env|\.dev\.vars)$/;
const MAX_ENV_BYTES = 1 << 20;
const TIMEOUT_MS = 10_000;

/** Undefined if git fails. It may use no transport, or a partial clone would ask its server for each missing name. */
function git(cwd: string, args: string[], input = ""): string | undefined {
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1" };
  const options = { cwd, env, input, encoding: "utf8", timeout: TIMEOUT_MS, maxBuffer: Infinity } as const;
  const { status, stdout } = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], options);
  return status === 0 ? stdout : undefined;
}

/** The `.env` files that git ignores in the repository, outside ignored folders. With no repository, those in `cwd`. */
function envFiles(cwd: string): string[] {
  const listing = git(cwd, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", ":/"]);
  const paths = listing?.split("\0") ?? listFolder(cwd).map(({ name }) => name);
  return paths.filter((path) => ENV_FILE.test(path) && isSecretFile(path)).map((path) => join(cwd, path));
}

function variablesOf(path: string) {
  const stats = statFile(path);
  if (!stats?.isFile() || stats.size > MAX_ENV_BYTES) return [];
  return Object.entries(parseEnv(readFileSync(path, "utf8").replace(/^\uFEFF/, "")));
}

/** Empty if the folder is not on this machine. Nothing that is read here is stored. */
export function localProject(cwd: string) {
  if (!isAbsolute(cwd) || !orUndefined(() => listFolder(cwd).length)) return {};
  return {
    variables: envFiles(cwd).flatMap((path) => orUndefined(() => variablesOf(path)) ?? []),
    gitLookup: (names: readonly string[]) =>
      git(cwd, ["cat-file", "--batch-check=%(objectname)"], `${names.join("\n")}\n`)?.match(/^[\da-f]+$/gm) ?? [],
  };
}
