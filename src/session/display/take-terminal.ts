/** Raw mode on the user's terminal that also gives way to job control, and to signals that would skip its undoing. */

import { constants } from "node:os";
import { enterRawMode } from "./user-terminal.ts";

/** SIGINT, SIGTERM and SIGHUP are the command's to handle. */
const FATAL_SIGNALS = ["SIGQUIT", "SIGABRT", "SIGALRM", "SIGUSR2", "SIGXCPU"] as const;

/** Returns the function that gives the terminal back. `farewell` is what to print then. */
export function takeTerminal(farewell: () => string): () => void {
  let isSuspending = false;
  const enter = () => enterRawMode(() => (isSuspending ? "" : farewell()));
  let leave = enter();
  const suspend = () => {
    isSuspending = true;
    leave();
    // This returns once the job is continued.
    process.kill(process.pid, "SIGSTOP");
    isSuspending = false;
    leave = enter();
    process.emit("SIGWINCH", "SIGWINCH");
  };
  const quit = (signal: (typeof FATAL_SIGNALS)[number]) => process.exit(128 + constants.signals[signal]);

  process.on("SIGTSTP", suspend);
  for (const signal of FATAL_SIGNALS) process.on(signal, quit);
  return () => {
    process.off("SIGTSTP", suspend);
    for (const signal of FATAL_SIGNALS) process.off(signal, quit);
    leave();
  };
}
