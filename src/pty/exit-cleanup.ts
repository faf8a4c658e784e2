/** Work that must be done however this process ends: by exiting, by a crash, or by a signal that nobody handles. */

import { FATAL_SIGNALS } from "../base/signals.ts";

const acts = new Set<() => void>();

function runAll(): void {
  for (const act of acts) act();
}

/** It stands first and has stepped aside by now, so that other listeners see the process as it would be without it. */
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
  if (acts.size === 0) return;
  process.on("exit", runAll);
  for (const signal of FATAL_SIGNALS) process.prependOnceListener(signal, onSignal);
}

/** `act` must be synchronous. Returns the function that withdraws it. */
export function beforeProcessEnds(act: () => void): () => void {
  if (acts.add(act).size === 1) listen();
  return () => {
    if (acts.delete(act) && acts.size === 0) listen();
  };
}
