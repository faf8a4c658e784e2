/** Where the package's own files are. This file and every bundle sit one folder below the package root. */

import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The absolute path of a file that ships in the package, such as `packagePath("dist", "fonts")`. */
export function packagePath(...segments: string[]): string {
  return join(__dirname, "..", ...segments);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
}

/** Loads the bundle that the build makes of `NAME.entry.ts`. */
export function loadEntry<Exports>(name: string): Exports {
  const path = packagePath("dist", `${name}.cjs`);
  return process.getBuiltinModule("node:module").createRequire(path)(path);
}
