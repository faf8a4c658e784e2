/**
 * Starts and stops a session's uploader, the background process of a live share. `uploader.pid` holds its id, and it
 * exits when that file no longer does. So no signal is sent to a process id that may have been reused.
 */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { makeShareFolder, shareFile } from "../../agents/spool/paths.ts";
import { PID_FILE, PID_STALE_MS, readShareStatus } from "../../agents/spool/share-status.ts";
import { orUndefined } from "../../base/or-undefined.ts";
import { onFile } from "../../files/errors.ts";
import { isRunning } from "../../files/running.ts";
import { writeFile } from "../../files/write.ts";
import { withLock } from "../../home/lock.ts";
import { packagePath } from "../../package.ts";
import type { ServerTarget } from "../target.ts";

const CHECK_MS = 500;
const STOP_WAIT_MS = 5000;

const pidPath = (sessionId: string) => shareFile(sessionId, PID_FILE);

function readClaim(sessionId: string): { pid: number; ageMs: number } | undefined {
  const path = pidPath(sessionId);
  return orUndefined(() => ({ pid: Number(readFileSync(path, "utf8")), ageMs: Date.now() - statSync(path).mtimeMs }));
}

/** Whether this is the share that the status line shows, which is the one that any uploader writes to. */
export const isPresentShare = (sessionId: string, id: string) => readShareStatus(sessionId)?.url.endsWith(id) === true;

export function runningUploader(sessionId: string): number | undefined {
  const claim = readClaim(sessionId);
  return claim && claim.ageMs < PID_STALE_MS && isRunning(claim.pid) ? claim.pid : undefined;
}

/** Returns the running uploader's process id. If there is none, calls `start` and records the id that it returns. */
function claim(sessionId: string, start: () => number | undefined): number | undefined {
  makeShareFolder(sessionId);
  return withLock(pidPath(sessionId), () => {
    const pid = runningUploader(sessionId) ?? start();
    if (pid) writeFile(pidPath(sessionId), `${pid}\n`, 0o600);
    return pid;
  });
}

/** Starts a detached `trec daemon`. The token goes in its environment, which only this user can read. */
export async function startUploader(sessionId: string, harness: string, target: ServerTarget) {
  const flags = [`--native-session-id=${sessionId}`, "--harness", harness, "--server", target.server];
  let spawned: Promise<unknown> | undefined;
  const pid = claim(sessionId, () => {
    const logPath = shareFile(sessionId, "uploader.log");
    const log = onFile("write", logPath, () => openSync(logPath, "w", 0o600));
    const child = spawn(process.execPath, [packagePath("dist", "trec.cjs"), "daemon", ...flags], {
      detached: true,
      stdio: ["ignore", log, log],
      env: { ...process.env, TREC_TOKEN: target.token, TREC_UPLOADER_CLAIMED: "1" },
    });
    closeSync(log);
    child.unref();
    spawned = once(child, "spawn");
    return child.pid;
  });
  await spawned;
  return pid;
}

/** Tells any uploader to stop, and gives it a few seconds to. */
export async function stopUploader(sessionId: string): Promise<void> {
  const pid = runningUploader(sessionId);
  rmSync(pidPath(sessionId), { force: true });
  for (const deadline = Date.now() + STOP_WAIT_MS; isRunning(pid) && Date.now() < deadline; ) await sleep(20);
}

/**
 * Makes this process the session's uploader. If the session has one already, returns that process's id.
 * `signal` aborts when this process is told to stop, and `check` tests for that without waiting for the timer.
 */
export function becomeUploader(sessionId: string) {
  // `startUploader` has already written this process's id. If that is gone, it was told to stop, and must not start.
  const pid = claim(sessionId, () => (process.env.TREC_UPLOADER_CLAIMED ? undefined : process.pid));
  if (pid && pid !== process.pid) return pid;
  const dismissal = new AbortController();
  const isHeld = () => readClaim(sessionId)?.pid === process.pid;
  const check = () => {
    try {
      if (isHeld()) return utimesSync(pidPath(sessionId), new Date(), new Date());
    } catch {
      // The file was deleted between the two calls.
    }
    dismissal.abort();
  };
  check();
  const checker = setInterval(check, CHECK_MS).unref();
  const release = () => {
    clearInterval(checker);
    if (isHeld()) rmSync(pidPath(sessionId), { force: true });
  };
  return { signal: dismissal.signal, check, isHeld, release };
}
