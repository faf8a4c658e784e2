import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { bytecodePath, compileBundle } from "../../src/cli/load-bundle.ts";

/** Bytecode is three times the size of its source, so only commands whose run time is mostly start-up get it. */
const COMMANDS =
  "capture ansi snapshot launch exec read send wait show find driver record render diff spool statusline import".split(
    " ",
  );

export function writeBytecode(): void {
  for (const name of COMMANDS) {
    const bundle = resolve(`dist/command-${name}.cjs`);
    // V8 would otherwise leave each function to be compiled on its first call.
    setFlagsFromString("--no-lazy");
    const script = compileBundle(bundle);
    setFlagsFromString("--lazy");
    writeFileSync(bytecodePath(bundle), script.createCachedData());
  }
}
