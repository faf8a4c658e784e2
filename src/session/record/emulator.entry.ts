/** Bundles the emulator separately, so that `record` can start the program before it loads this much code. */

export { Terminal } from "../../terminal/terminal.ts";
