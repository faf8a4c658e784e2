/** Uploads a local share to its session's link, and starts or stops the session's uploader to match. */

import { badInput, TrecError } from "../base/errors.ts";
import { sessionFileName } from "../trace/spool/paths.ts";
import { writeShareStatus } from "../trace/spool/share-status.ts";
import { LONE_RECORDING } from "../trace/terminals/schema.ts";
import type { ShareClient } from "./client.ts";
import { isPresentShare, runningUploader, startUploader, stopUploader } from "./live/uploader.ts";
import { type LocalShare, localLines } from "./local.ts";
import { type Delta, Mirror, metaLine } from "./mirror.ts";
import type { ShareInfo, ShareKind } from "./protocol.ts";
import { removeReceipt, writeReceipt } from "./receipts.ts";
import { chooseTerminals } from "./terminals-choice.ts";

export interface PublishOptions {
  /** Make a new link, and leave the old one as it is. */
  isNew: boolean;
  /** Start the session's uploader afterwards. */
  isLive: boolean;
  /** The trace came from a file, so it may not be what the session's uploader sends. */
  isFromFile: boolean;
  /** Whether an uploader is to send the session's terminals. */
  hasTerminals: boolean;
  /** Undefined keeps what the share has. */
  expiresInMs: number | null | undefined;
  onProgress(events: number): void;
}

export interface Published extends Delta {
  id: string;
  url: string;
  server: string;
  /** The link is one that an earlier `share` gave. */
  reused: boolean;
  expiresAt: string | null;
  live: boolean;
  /** The session was live on another link, which is no longer updated. */
  stoppedEarlier: boolean;
  /** The live uploader's process. */
  pid?: number;
}

/** The share that this token has of a session. */
export async function findShareOf(
  client: ShareClient,
  sessionId: string,
  kind: ShareKind = "trace",
): Promise<ShareInfo | undefined> {
  return (await client.list(sessionFileName(sessionId))).find((share) => share.kind === kind);
}

export async function publish(client: ShareClient, local: LocalShare, options: PublishOptions): Promise<Published> {
  const { sessionId, harness } = local.header;
  // Refuses a header that is too large, before there is a share.
  metaLine(local.header, local.skipped);
  const kind = harness === LONE_RECORDING ? "recording" : "trace";
  const supersedes = options.isNew ? (await findShareOf(client, sessionId, kind))?.id : undefined;
  const { expiresInMs } = options;
  const share = await client.open({ kind, key: sessionFileName(sessionId), supersedes, expiresInMs });
  try {
    return await fill(client, share, local, options);
  } catch (error) {
    const mayPass = !(error instanceof TrecError) || error.details?.isTransient;
    if (share.cursor === 0 && !mayPass) await withdrawIfEmpty(client, share.id).catch(() => {});
    throw error;
  }
}

/** A share whose first upload was refused has a link that nobody was given. */
async function withdrawIfEmpty(client: ShareClient, id: string): Promise<void> {
  if ((await client.get(id)).cursor > 0) return;
  await client.delete(id);
  removeReceipt(id);
}

async function fill(client: ShareClient, share: ShareInfo, local: LocalShare, options: PublishOptions) {
  const { sessionId, harness } = local.header;
  const { id, kind, expiresAt } = share;
  const { server } = client.target;
  const url = client.linkOf(share);
  // Written first, so that a share that is interrupted can still be found and deleted.
  writeReceipt({ id, url, server, kind, sessionId, sharedAt: new Date().toISOString() });

  const hadUploader = runningUploader(sessionId) !== undefined;
  const isFollowed = hadUploader && isPresentShare(sessionId, id);
  if (isFollowed && options.isFromFile) {
    const message = `Session ${sessionId} is being shared live, which would undo this upload.`;
    throw badInput("already_live", message, `Add --new for another link, or first run "trec unshare ${url}".`);
  }
  // The uploader of an earlier link must not take up this link's choice.
  if (hadUploader && !isFollowed) await stopUploader(sessionId);
  chooseTerminals(sessionId, options.hasTerminals);
  const mirror = new Mirror(client, id);
  mirror.onProgress = options.onProgress;
  // An uploader may be ahead of the local files, and know of secrets that they do not.
  await (isFollowed ? mirror.add(localLines(local)) : mirror.replace(() => localLines(local)));

  // Before an uploader starts, so that another `share` that finds it running knows which link it serves.
  const status = { url, expiresAt: expiresAt ?? undefined };
  writeShareStatus(sessionId, { ...status, pid: runningUploader(sessionId) });
  if (options.isLive) {
    await client.change(id, { live: true });
    writeShareStatus(sessionId, { ...status, pid: await startUploader({ sessionId, harness, target: client.target }) });
  }
  const pid = runningUploader(sessionId);
  const flags = { reused: share.cursor > 0, live: pid !== undefined, stoppedEarlier: hadUploader && !isFollowed };
  return { id, url, server, expiresAt, ...mirror.delta, ...flags, pid };
}
