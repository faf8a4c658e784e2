/** Reads what a session's share holds on its server, which may be more than this machine has. */

import { sessionFileName } from "../agents/spool/paths.ts";
import { isObject } from "../base/json.ts";
import { type EarlierTrace, type EntryLine, readSavedTrace } from "../publish/content/earlier-trace.ts";
import { MAIN_PREFIX, mergeById } from "../publish/content/event-ids.ts";
import { nothingSkipped } from "../trace/file.ts";
import { compareIds, filePrefixOf } from "../trace/order.ts";
import type { Skipped, TraceHeader } from "../trace/schema.ts";
import { HEADER_SHAPE, shapeProblem } from "../trace/shapes.ts";
import type { ShareClient } from "./client.ts";
import { eventLine } from "./mirror.ts";
import { digestOf, META_ID, type ShareInfo, type ShareKind } from "./protocol.ts";

/** What is known of a session's earlier shares. */
export interface ShareHistory {
  earlier: EarlierTrace | undefined;
  /** Absent if the server was not asked. */
  server?: { hasShare: boolean; removedIds: string[] };
}

export async function findShareOf(client: ShareClient, sessionId: string, kind: ShareKind) {
  return (await client.list(sessionFileName(sessionId))).find((share) => share.kind === kind);
}

/**
 * The session as it was last shared: the saved trace, with the server's events wherever the two differ, as they do
 * after a live upload or `prune`.
 */
export async function readHistory(
  client: ShareClient,
  share: ShareInfo | undefined,
  sessionId: string,
): Promise<ShareHistory> {
  const digests = share ? await client.digests(share) : new Map<string, string | null>();
  const removed = new Set([...digests].flatMap(([id, digest]) => (digest === null ? id : [])));

  let saved = readSavedTrace(sessionId);
  const differing = new Set([...digests.keys()].filter((id) => id !== META_ID && !removed.has(id)));
  const isFromTranscript = (id: string) => filePrefixOf(id) === MAIN_PREFIX;
  const hostedHasTranscript = [...differing].some(isFromTranscript);
  let savedHasTranscript = false;
  for (const { id, bytes } of share ? (saved?.lines() ?? []) : []) {
    savedHasTranscript ||= isFromTranscript(id);
    if (digests.get(id) === digestOf(bytes)) differing.delete(id);
  }
  // A trace that was saved from the hooks alone has the same events under other ids, so merging would repeat them.
  if (hostedHasTranscript && !savedHasTranscript) saved = undefined;

  const hosted =
    share && differing.size > 0 ? await download(client, share, (id) => !saved || differing.has(id)) : undefined;
  const base = saved ?? hosted?.meta;
  function* lines() {
    for (const line of mergeById(hosted?.lines ?? [], saved?.lines() ?? [])) if (!removed.has(line.id)) yield line;
  }
  return { earlier: base && { ...base, lines }, server: { hasShare: digests.size > 0, removedIds: [...removed] } };
}

async function download(client: ShareClient, share: ShareInfo, isWanted: (id: string) => boolean) {
  const lines = new Map<string, EntryLine>();
  let meta: Omit<EarlierTrace, "lines"> | undefined;
  for await (const entry of client.entries(share.id)) {
    const { id } = entry;
    if (typeof id === "string" && isWanted(id)) lines.set(id, eventLine({ ...entry, id }));
    if (!isObject(entry.meta) || shapeProblem(HEADER_SHAPE, entry.meta.session)) continue;
    const { session, skipped = nothingSkipped() } = entry.meta;
    meta = { header: session as TraceHeader, skipped: () => skipped as Skipped };
  }
  return { meta, lines: [...lines.values()].sort((a, b) => compareIds(a.id, b.id)) };
}
