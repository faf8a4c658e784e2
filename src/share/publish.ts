/** Uploads a local share to its session's link, and starts or stops the session's uploader to match. */

import { sessionFileName } from "../agents/spool/paths.ts";
import { readShareStatus } from "../agents/spool/share-status.ts";
import { TrecError } from "../base/errors.ts";
import type { ShareClient } from "./client.ts";
import { isPresentShare, runningUploader, startUploader, stopUploader } from "./live/uploader.ts";
import { type LocalShare, localLines } from "./local.ts";
import { type Delta, Mirror, metaLine } from "./mirror.ts";
import { openShare, openToMakePublic } from "./privacy.ts";
import type { ShareInfo, ShareKind } from "./protocol.ts";
import { otherLinksOf, removeReceipt, showLink, writeReceipt } from "./receipts.ts";

interface PublishOptions {
  kind: ShareKind;
  /** For `--new`: the id of the session's present share, which stays as it is. */
  supersedes?: string;
  /** Start the session's uploader afterwards. */
  isLive: boolean;
  /** For `--public`. */
  makesPublic: boolean;
  /** The user has just taken something out or put it back, which a running uploader does not know yet. */
  hasNewChoices: boolean;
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
  /** Only the server's members can read it. */
  private: boolean;
  live: boolean;
  /** The session was live on another link, which is no longer updated. */
  stoppedEarlier: boolean;
  /** The session's other links. They keep what they hold. */
  otherLinks: string[];
  /** The live uploader's process. */
  pid?: number;
}

export async function publish(client: ShareClient, local: LocalShare, options: PublishOptions): Promise<Published> {
  // Refuses a header that is too large, before there is a share.
  metaLine(local.header, local.skipped);
  const { kind, supersedes, expiresInMs } = options;
  const { sessionId } = local.header;
  const open = options.makesPublic ? openToMakePublic : openShare;
  const share = await open(client, sessionId, { kind, key: sessionFileName(sessionId), supersedes, expiresInMs });
  try {
    return await upload(client, share, local, options);
  } catch (error) {
    const mayPass = !(error instanceof TrecError) || error.details?.isTransient;
    if (share.cursor === 0 && !mayPass) await withdrawIfEmpty(client, share.id).catch(() => {});
    throw error;
  }
}

export async function changeExpiry(client: ShareClient, id: string, sessionId: string, expiresInMs: number | null) {
  const share = await client.change(id, { expiresInMs });
  keepReceipt(client, share, sessionId);
  const isLiveElsewhere = runningUploader(sessionId) !== undefined && !isPresentShare(sessionId, id);
  const { pid, stuck } = (!isLiveElsewhere && readShareStatus(sessionId)) || {};
  if (!isLiveElsewhere) showLink(client, share, sessionId, { pid, stuck });
  return { ...describe(client, share, sessionId, pid), added: 0, changed: 0, removed: 0, stoppedEarlier: false };
}

/** Deletes a share whose first upload was refused. Nobody has been given its link. */
async function withdrawIfEmpty(client: ShareClient, id: string): Promise<void> {
  if ((await client.get(id)).cursor > 0) return;
  await client.delete(id);
  removeReceipt(id);
}

async function upload(client: ShareClient, share: ShareInfo, local: LocalShare, options: PublishOptions) {
  const { sessionId, harness } = local.header;
  // Written first, so that a share that is interrupted can still be found and deleted.
  keepReceipt(client, share, sessionId);

  const hadUploader = runningUploader(sessionId) !== undefined;
  const wasLive = hadUploader && isPresentShare(sessionId, share.id);
  // After new choices the uploader is restarted, or it could send again what this upload takes down.
  const keepsUploader = wasLive && !options.hasNewChoices;
  if (hadUploader && !keepsUploader) await stopUploader(sessionId);
  const mirror = new Mirror(client, share.id);
  mirror.onProgress = options.onProgress;
  // A running uploader may have newer events and know more secrets than the local files, so only add to its share.
  await (keepsUploader ? mirror.add(localLines(local)) : mirror.replace(() => localLines(local)));
  // Only now, because the upload may have taken out events that only members were meant to see.
  if (options.makesPublic && share.private) share.private = (await client.change(share.id, { private: false })).private;

  // Written before the uploader starts, so that another `share` can tell which link that uploader serves.
  showLink(client, share, sessionId, { pid: runningUploader(sessionId) });
  if (options.isLive || (wasLive && !keepsUploader)) {
    await client.change(share.id, { live: true });
    showLink(client, share, sessionId, { pid: await startUploader(sessionId, harness, client.target) });
  }
  const published = describe(client, share, sessionId, runningUploader(sessionId));
  return { ...published, ...mirror.delta, stoppedEarlier: hadUploader && !wasLive };
}

function keepReceipt(client: ShareClient, share: ShareInfo, sessionId: string): void {
  const times = { sharedAt: new Date().toISOString(), expiresAt: share.expiresAt ?? undefined };
  writeReceipt({ ...client.placeOf(share), kind: share.kind, sessionId, ...times });
}

function describe(client: ShareClient, share: ShareInfo, sessionId: string, pid: number | undefined) {
  const { id, expiresAt, cursor } = share;
  const otherLinks = otherLinksOf(sessionId, id).map(({ url }) => url);
  const state = { private: share.private ?? false, reused: cursor > 0, live: pid !== undefined };
  return { ...client.placeOf(share), expiresAt, ...state, otherLinks, pid };
}
