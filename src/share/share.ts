/** The steps of `trec share`: store the user's choices, redact, write the local files, and upload them. */

import { TrecError } from "../base/errors.ts";
import { readSavedTrace } from "../publish/content/earlier-trace.ts";
import { hasAny, type NewChoices } from "../publish/content/new-choices.ts";
import { shareRedaction } from "../publish/redact/trace.ts";
import { requirePrivateRoute } from "./address.ts";
import { ShareClient } from "./client.ts";
import { findShareOf, readHistory, type ShareHistory } from "./hosted.ts";
import { type LocalShare, writeLocalShare } from "./local.ts";
import { prepareContent } from "./prepare.ts";
import { isPrivateSession } from "./privacy.ts";
import type { ShareInfo } from "./protocol.ts";
import { changeExpiry, type Published, publish } from "./publish.ts";
import type { Review } from "./review/review.ts";
import type { ShareSource } from "./source.ts";
import { chooseServer, chooseUploadTarget, type ServerChoice } from "./target.ts";
import { describeLocal, UploadProgress } from "./wording.ts";

interface ShareRequest extends ServerChoice {
  source: ShareSource;
  added: NewChoices;
  /** Lets the user see and change the content, before anything is stored or sent. */
  review?: Review;
  /** Forget what was taken out before. */
  reset: boolean;
  /** Starts catching signals. Call it before writing: until then a signal may simply end the process. */
  interruption(): AbortSignal;
  /** Prints a message for the user. Absent with `--json`. */
  notice?(message: string): void;
}

interface UploadRequest extends ShareRequest {
  isNew: boolean;
  isLive: boolean;
  isFromFile: boolean;
  /** Undefined keeps who can read the session. */
  access: "private" | "public" | undefined;
  /** Undefined keeps what the share has. */
  expiresInMs: number | null | undefined;
}

export async function shareLocally(request: ShareRequest, history?: ShareHistory) {
  const { source, added, review, reset, token, interruption, notice } = request;
  const settings = shareRedaction(token);
  const known = history ?? { earlier: readSavedTrace(source.sessionId) };
  const options = { ...known, settings, added, reset };
  const prepared = review ? await review.run(source, options, interruption()) : prepareContent(source, options);
  const { content, hasNewChoices, storeChoices } = prepared;
  storeChoices();
  const local = await writeLocalShare(content, interruption());
  notice?.(describeLocal(local, settings.patterns?.length ?? 0));
  return { ...local, hasNewChoices };
}

/** `local` is absent when only the expiry was changed. */
export async function shareAndUpload(request: UploadRequest): Promise<{ published: Published; local?: LocalShare }> {
  const { source, isNew, isLive, isFromFile, added, review, reset, expiresInMs, interruption } = request;
  const progress = new UploadProgress(request.notice);
  const connect = (signal?: AbortSignal) => {
    requirePrivateRoute(chooseServer(request));
    const isPrivate = () => isPrivateSession(source.sessionId);
    return new ShareClient(chooseUploadTarget(request), { onRetry: progress.onRetry, isPrivate, signal });
  };

  let existing: ShareInfo | undefined;
  let history: ShareHistory;
  try {
    const client = connect();
    existing = await findShareOf(client, source.sessionId, source.kind);
    const changesContent = isNew || isLive || isFromFile || hasAny(added) || reset || review;
    if (existing?.cursor && expiresInMs !== undefined && !changesContent && !request.access) {
      return { published: await changeExpiry(client, existing.id, source.sessionId, expiresInMs) };
    }
    history = await readHistory(client, existing, source.sessionId);
  } catch (error) {
    // Without the server, still store new choices and write the preview. Do not store a reset: a running uploader would
    // publish it later.
    throw reset ? error : withPreview(error, await shareLocally({ ...request, review: undefined }));
  }

  const local = await shareLocally(request, history);
  try {
    const onProgress = (events: number) => progress.show(events, local.report.events);
    const supersedes = isNew ? existing?.id : undefined;
    const hasNewChoices = local.hasNewChoices || isFromFile || hasAny(added);
    const makesPublic = request.access === "public";
    const options = { kind: source.kind, supersedes, isLive, makesPublic, hasNewChoices, expiresInMs, onProgress };
    return { published: await publish(connect(interruption()), local, options), local };
  } catch (error) {
    const resume = `Part of it is up. Share it again${isNew ? ", without --new," : ""} to send the rest.`;
    throw withPreview(error, local, progress.hasSent ? resume : undefined);
  } finally {
    progress.clear();
  }
}

function withPreview(error: unknown, { files: { preview } }: LocalShare, advice?: string): unknown {
  if (!(error instanceof TrecError)) return error;
  const hint = [error.hint, advice, `The redacted preview is ${preview}`].filter(Boolean).join("\n");
  return new TrecError(error.exitCode, { ...error.toJSON(), hint, details: { ...error.details, preview } });
}
