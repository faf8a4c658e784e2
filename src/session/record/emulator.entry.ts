/** The emulator in a file of its own. It is most of `record`'s code, and is not needed to start the program. */

export { Terminal } from "../../terminal/terminal.ts";
