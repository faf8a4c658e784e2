/** Cleanup that runs however this process ends: by exiting, by a crash, or by an unhandled signal. */

import { FATAL_SIGNALS } from "../base/signals.ts";

const cleanups = new Set<() => void>();

function runAll(): void {
  for (const cleanup of cleanups) cleanup();
}

/**
 * Runs first and has already removed itself, so other listeners count only each other. If there are any, they decide.
 */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 0) {
    setImmediate(listen);
    return;
  }
  runAll();
  process.kill(process.pid, signal);
}

function listen(): void {
  process.off("exit", runAll);
  for (const signal of FATAL_SIGNALS) process.off(signal, onSignal);
  if (cleanups.size === 0) return;
  process.on("exit", runAll);
  for (const signal of FATAL_SIGNALS) process.prependOnceListener(signal, onSignal);
}

/** `cleanup` must be synchronous. Returns a function that cancels it. */
export function beforeProcessEnds(cleanup: () => void): () => void {
  if (cleanups.add(cleanup).size === 1) listen();
  return () => {
    if (cleanups.delete(cleanup) && cleanups.size === 0) listen();
  };
}
