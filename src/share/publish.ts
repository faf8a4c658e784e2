/** Uploads a share's local files. What is sent is read back from them, so it is exactly what the preview shows. */

import { badInput } from "../base/errors.ts";
import { readTraceFile } from "../trace/read-file.ts";
import { sessionFileName } from "../trace/spool/paths.ts";
import { writeShareStatus } from "../trace/spool/share-status.ts";
import { LONE_RECORDING } from "../trace/terminals/schema.ts";
import type { ShareClient } from "./client.ts";
import { isPresentShare, runningUploader, startUploader, stopUploader } from "./live/uploader.ts";
import type { LocalShare } from "./local.ts";
import { type Delta, eventLine, type Line, Mirror, metaLine } from "./mirror.ts";
import type { ShareInfo, ShareKind } from "./protocol.ts";
import { writeReceipt } from "./receipts.ts";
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

export function* localLines({ header, skipped, files }: LocalShare): Generator<Line> {
  yield metaLine({ session: header, skipped });
  for (const event of readTraceFile(files.trace).events) yield eventLine(event);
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
  const { server } = client.target;
  const kind = harness === LONE_RECORDING ? "recording" : "trace";
  const supersedes = options.isNew ? (await findShareOf(client, sessionId, kind))?.id : undefined;
  const { expiresInMs } = options;
  const share = await client.open({ kind, key: sessionFileName(sessionId), supersedes, expiresInMs });
  const { id, expiresAt } = share;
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
