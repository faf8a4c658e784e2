/** Where the C and Python libraries are, in a form that survives a shell's `$(…)` with no quotes around it. */

import { createHash } from "node:crypto";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { cannotRun, errnoOf } from "../base/errors.ts";
import { fileError } from "../files/errors.ts";
import { homeFolder, homePath } from "../home/paths.ts";
import { runtimeFolder } from "../home/runtime.ts";
import { packagePath } from "../package.ts";

/** A shell splits at blanks and expands patterns, and a colon splits PYTHONPATH. */
const isOneWord = (path: string) => !/[\s*?[\\:]/.test(path);

/** The package's folder, or a link to it if a shell would break its path. */
function packageWord(): string {
  const root = packagePath();
  if (isOneWord(root)) return root;
  const folder = isOneWord(homePath()) ? homeFolder("links") : runtimeFolder({ create: true });
  if (!isOneWord(folder)) {
    const hint = "Set TREC_HOME to a path with no blank in it, so that a link to the package can be made there.";
    throw cannotRun("unsafe_path", `A shell would split or expand the path ${root}.`, hint);
  }
  const link = join(folder, `sdk-${createHash("sha256").update(root).digest("hex").slice(0, 12)}`);
  try {
    symlinkSync(root, link);
  } catch (error) {
    if (errnoOf(error) !== "EEXIST") throw fileError(error, "write", link);
  }
  return link;
}

/** The flags list the library's source files, so that installing trec compiles nothing. */
export function compilerFlags(): string[] {
  const folder = join(packageWord(), "sdk", "c");
  const sources = readdirSync(join(folder, "src")).filter((file) => file.endsWith(".c"));
  return [`-I${join(folder, "include")}`, ...sources.sort().map((file) => join(folder, "src", file))];
}

export function pythonPath(): string {
  return join(packageWord(), "sdk", "python");
}
