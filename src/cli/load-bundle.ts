/** Loads a bundle. Uses the bytecode that the build left beside it, if that is for this Node version and platform. */

import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { Script } from "node:vm";

export const bytecodePath = (bundle: string) =>
  `${bundle}.${process.version}-${process.platform}-${process.arch}.bytecode`;

export function compileBundle(bundle: string, cachedData?: Buffer): Script {
  const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(bundle, "utf8")}\n})`;
  return new Script(source, { filename: bundle, cachedData });
}

/** `require` must be that of a file in the bundle's folder. */
export function loadBundle(bundle: string, require: (id: string) => unknown): unknown {
  if (!existsSync(bytecodePath(bundle))) return require(bundle);
  const loaded = { exports: {} };
  const run = compileBundle(bundle, readFileSync(bytecodePath(bundle))).runInThisContext();
  run(loaded, loaded.exports, require, bundle, dirname(bundle));
  return loaded.exports;
}
