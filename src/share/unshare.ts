/** Deletes a hosted share. The session's local files stay. */

import { readShareStatus } from "../agents/spool/share-status.ts";
import { cannotRun, TrecError } from "../base/errors.ts";
import { parseLink } from "./address.ts";
import { ShareClient } from "./client.ts";
import { isPresentShare, stopUploader } from "./live/uploader.ts";
import { linkTo } from "./protocol.ts";
import { dropLink, type Receipt, readReceipt, removeReceipt } from "./receipts.ts";
import { chooseTarget, type ServerChoice } from "./target.ts";

/** For a share that is gone: stops its uploader, and takes it off the status line and the list. */
export async function forgetShare(receipt: Receipt): Promise<void> {
  try {
    const wasShown = await stopPublishing(receipt);
    dropLink(receipt.sessionId, receipt.id, wasShown ? undefined : readShareStatus(receipt.sessionId));
    removeReceipt(receipt.id);
  } catch {
    // The share is gone even if TREC_HOME cannot be written. An uploader will learn that from the server.
  }
}

/** Succeeds only when the server says that it has deleted the share. */
export async function unshare(link: string, choice: ServerChoice): Promise<{ id: string; url: string; deleted: true }> {
  const { id, server: linked } = parseLink(link);
  const receipt = readReceipt(id);
  // The receipt's address is preferred to the link's, since the token may be kept for another address of the server.
  const target = chooseTarget({ ...choice, implied: receipt?.server ?? linked });
  try {
    await new ShareClient(target, { patienceMs: 10_000 }).delete(id);
  } catch (error) {
    if (!(error instanceof TrecError)) throw error;
    if (error.code === "no_such_share" && receipt?.server === target.server) await forgetShare(receipt);
    if (!error.details?.isTransient) throw error;
    // The person wants no more of the session published, even if what is up cannot be deleted yet.
    if (receipt) await stopPublishing(receipt);
    const hint = "The share may still be up. Run this again when the server answers.";
    throw cannotRun(error.code, error.message, hint, error.details);
  }
  if (receipt) await forgetShare(receipt);
  return { id, url: receipt?.url ?? linkTo(linked ?? target.server, id), deleted: true };
}

/** Stops the session's uploader if this is the session's present share, and says whether it is. */
async function stopPublishing({ id, sessionId }: Receipt): Promise<boolean> {
  const isPresent = isPresentShare(sessionId, id);
  if (isPresent) await stopUploader(sessionId);
  return isPresent;
}
