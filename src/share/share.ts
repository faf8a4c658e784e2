/** The steps of `trec share`: store the user's choices, redact, write the local files, and upload them. */

import { TrecError } from "../base/errors.ts";
import { readChoices, resetChoices, updateChoices, withPatterns } from "../publish/content/choices.ts";
import { type EarlierTrace, readSavedTrace } from "../publish/content/earlier-trace.ts";
import { localRedaction } from "../publish/redact/trace.ts";
import { requirePrivateRoute } from "./address.ts";
import { ShareClient } from "./client.ts";
import { findShareOf, readEarlierTrace } from "./hosted.ts";
import { type LocalShare, writeLocalShare } from "./local.ts";
import { UploadProgress } from "./progress.ts";
import type { ShareInfo } from "./protocol.ts";
import { changeExpiry, type Published, publish } from "./publish.ts";
import type { ShareSource } from "./source.ts";
import { chooseServer, chooseUploadTarget, type TargetChoice } from "./target.ts";
import { describeLocal } from "./wording.ts";

export interface ShareRequest extends TargetChoice {
  source: ShareSource;
  noTerminals: boolean;
  /** Forget what was taken out before. */
  reset: boolean;
  /** Called before anything is written. Until then there is nothing to clean up, so a signal may end the process. */
  interruption(): AbortSignal;
  /** Absent when no person is watching. */
  notice?(message: string): void;
}

export interface UploadRequest extends ShareRequest {
  isNew: boolean;
  isLive: boolean;
  isFromFile: boolean;
  /** Undefined keeps what the share has. */
  expiresInMs: number | null | undefined;
}

export function shareLocally(request: ShareRequest): Promise<LocalShare> {
  const settings = localRedaction(request.token);
  if (request.reset) resetChoices(request.source.sessionId);
  return writeLocal(request, settings, readSavedTrace(request.source.sessionId));
}

/** `local` is absent when only the expiry was changed. */
export async function shareAndUpload(request: UploadRequest): Promise<{ published: Published; local?: LocalShare }> {
  const { source, isNew, isLive, isFromFile, noTerminals, reset, expiresInMs, interruption } = request;
  const settings = localRedaction(request.token);
  if (reset) resetChoices(source.sessionId);
  const knownPatterns = readChoices(source.sessionId).patterns.length;
  const progress = new UploadProgress(request.notice);
  const connect = (signal?: AbortSignal) => {
    requirePrivateRoute(chooseServer(request));
    return new ShareClient(chooseUploadTarget(request), { onRetry: progress.onRetry, signal });
  };

  let existing: ShareInfo | undefined;
  let earlier: EarlierTrace | undefined;
  try {
    const client = connect();
    existing = await findShareOf(client, source.sessionId, source.kind);
    const changesContent = isNew || isLive || isFromFile || noTerminals || reset;
    if (existing?.cursor && expiresInMs !== undefined && !changesContent) {
      return { published: await changeExpiry(client, existing, source.sessionId, expiresInMs) };
    }
    earlier = await readEarlierTrace(client, existing, source.sessionId);
  } catch (error) {
    // The choices and the preview are worth having even when the server cannot be reached.
    throw withPreview(error, await writeLocal(request, settings, readSavedTrace(source.sessionId)));
  }

  const local = await writeLocal(request, settings, earlier);
  const hasNewPatterns = local.choices.patterns.length > knownPatterns;
  const hasNewChoices = reset || isFromFile || noTerminals || hasNewPatterns;
  try {
    const onProgress = (events: number) => progress.show(events, local.report.events);
    const supersedes = isNew ? existing?.id : undefined;
    const options = { kind: source.kind, supersedes, isLive, hasNewChoices, expiresInMs, onProgress };
    return { published: await publish(connect(interruption()), local, options), local };
  } catch (error) {
    const resume = `Part of it is up. Share it again${isNew ? ", without --new," : ""} to send the rest.`;
    throw withPreview(error, local, progress.hasSent ? resume : undefined);
  } finally {
    progress.clear();
  }
}

async function writeLocal(
  { source, noTerminals, interruption, notice }: ShareRequest,
  settings: ReturnType<typeof localRedaction>,
  earlier: EarlierTrace | undefined,
): Promise<LocalShare> {
  const choices = updateChoices(source.sessionId, (stored) =>
    withPatterns({ ...stored, noTerminals: stored.noTerminals || noTerminals }, settings),
  );
  const content = source.content({ choices, settings, earlier });
  const local = await writeLocalShare(content, interruption());
  notice?.(describeLocal(local, settings.patterns?.length ?? 0));
  return local;
}

function withPreview(error: unknown, { files: { preview } }: LocalShare, advice?: string): unknown {
  if (!(error instanceof TrecError)) return error;
  const hint = [error.hint, advice, `The redacted preview is ${preview}`].filter(Boolean).join("\n");
  return new TrecError(error.exitCode, { ...error.toJSON(), hint, details: { ...error.details, preview } });
}
