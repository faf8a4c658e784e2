/** Keeps a session's status file, which the status line and `trec sessions` read, in step with its links. */

import { clearShareStatus, type ShareStatus, writeShareStatus } from "../agents/spool/share-status.ts";
import type { ShareClient } from "./client.ts";
import type { ShareInfo } from "./protocol.ts";
import { otherLinksOf } from "./receipts.ts";

/** Makes `share` the link that is shown. */
export function showLink(
  client: ShareClient,
  share: ShareInfo,
  sessionId: string,
  uploader: Pick<ShareStatus, "pid" | "stuck">,
) {
  const link = { url: client.linkOf(share), expiresAt: share.expiresAt ?? undefined };
  writeShareStatus(sessionId, { ...link, ...uploader }, otherLinksOf(sessionId, share.id));
}

/** Takes the deleted share `id` out of the status. `shown` is the status to keep, if that is of another link. */
export function dropLink(sessionId: string, id: string, shown?: ShareStatus): void {
  const others = otherLinksOf(sessionId, id);
  const status = shown ?? others[0];
  if (!status) clearShareStatus(sessionId);
  else
    writeShareStatus(
      sessionId,
      status,
      others.filter(({ url }) => url !== status.url),
    );
}
