/** Runs this process as a session's uploader, and keeps the status line and the share's `live` flag up to date. */

import type { AgentSession } from "../../agents/sessions/find.ts";
import { cannotRun, errnoOf } from "../../base/errors.ts";
import { ShareClient } from "../client.ts";
import { isPrivateSession } from "../privacy.ts";
import type { ShareInfo } from "../protocol.ts";
import { dropLink, removeReceipt, showLink } from "../receipts.ts";
import type { ServerTarget } from "../target.ts";
import { Follower, type FollowOptions } from "./follow.ts";
import { becomeUploader } from "./uploader.ts";

/** `stopped`: by a signal, or by `share` or `unshare` on this machine. */
export type StopReason = "once" | "ended" | "idle" | "deleted" | "stopped";

const LAST_REQUEST_MS = 2000;

function outcome(reason: StopReason, client: ShareClient, { share, mirror }: Follower) {
  const { added = 0, changed = 0, removed = 0 } = mirror?.delta ?? {};
  return { reason, id: share?.id ?? null, url: share ? client.linkOf(share) : null, added, changed, removed };
}

export async function uploadOnce(target: ServerTarget, session: AgentSession, signal: AbortSignal) {
  const client = new ShareClient(target, { signal, isPrivate: () => isPrivateSession(session.id) });
  const follower = new Follower(client, session);
  await follower.once(signal);
  return outcome("once", client, follower);
}

export async function runDaemon(
  target: ServerTarget,
  session: AgentSession,
  options: Omit<FollowOptions, "onShare" | "checkClaim">,
) {
  const claim = becomeUploader(session.id);
  if (typeof claim === "number") {
    const message = `Session ${session.id} has an uploader already, process ${claim}.`;
    throw cannotRun("already_live", message, "Leave it running, or end that process first.");
  }
  const signal = AbortSignal.any([options.signal, claim.signal]);
  // The client does not retry. The follower reads the session again before it does, so that new secrets are hidden.
  const client = new ShareClient(target, { signal, patienceMs: 0, isPrivate: () => isPrivateSession(session.id) });
  const follower = new Follower(client, session);
  const writeStatus = (share: ShareInfo, pid?: number, stuck?: string) => {
    if (claim.isHeld()) showLink(client, share, session.id, { pid, stuck });
  };

  let reason: StopReason | undefined;
  try {
    const onShare = (share: ShareInfo, stuck?: string) => writeStatus(share, process.pid, stuck);
    reason = await follower.follow({ ...options, signal, onShare, checkClaim: claim.check });
  } catch (error) {
    if (errnoOf(error) !== "no_such_share" && !signal.aborted) throw error;
    reason = signal.aborted ? "stopped" : "deleted";
  } finally {
    const { share } = follower;
    if (share && reason === "deleted") {
      if (claim.isHeld()) dropLink(session.id, share.id);
      removeReceipt(share.id);
    } else if (share) {
      // If this fails, the share stops being live when its lease runs out.
      const lastClient = new ShareClient(target, {
        signal: AbortSignal.timeout(LAST_REQUEST_MS),
        patienceMs: LAST_REQUEST_MS,
      });
      await lastClient.change(share.id, { live: false }).catch(() => {});
      writeStatus(share);
    }
    claim.release();
  }
  return outcome(reason, client, follower);
}
