/** Lists what this device has published: each server's own list, and the receipts for a server that gives none. */

import { readShareStatus } from "../agents/spool/share-status.ts";
import { errnoOf, type TrecError, toTrecError } from "../base/errors.ts";
import { readConfig } from "../home/config.ts";
import { isLoopback } from "./address.ts";
import { ShareClient } from "./client.ts";
import { listReceipts, type Receipt } from "./receipts.ts";
import { chooseServer, chooseTarget, keptToken, type ServerChoice, type ServerTarget } from "./target.ts";
import { forgetShare } from "./unshare.ts";

interface ListedShare extends Pick<Receipt, "id" | "url" | "server" | "kind"> {
  sessionId: string | null;
  /** `stuck`: it is live, but its uploads fail. `unknown`: its server could not be asked. */
  state: "live" | "stuck" | "shared" | "unknown";
  /** Why it is stuck. */
  stuck?: string;
  /** Null if its server could not be asked. */
  private: boolean | null;
  events: number | null;
  updatedAt: string;
  expiresAt: string | null;
}

const TIMEOUT_MS = 10_000;
const CHECKS_AT_ONCE = 8;

/** Newest first. With `choice.server`, only that server's. */
export async function listPublished(choice: ServerChoice): Promise<{ shares: ListedShare[]; problems: TrecError[] }> {
  const chosen = chooseServer(choice);
  const receipts = listReceipts();
  const others = [...receipts.map(({ server }) => server), ...readConfig().tokens.keys()];
  const servers = new Set([chosen, ...(choice.server === undefined ? others : [])]);
  const problems: TrecError[] = [];
  const lists = [...servers].map(async (server) => {
    const known = receipts.filter((receipt) => receipt.server === server);
    try {
      const token = server === chosen ? undefined : keptToken(server);
      if (server !== chosen && token === undefined) return known.map(unconfirmed);
      return await askServer(token === undefined ? chooseTarget(choice) : { server, token }, known);
    } catch (error) {
      // It is normal that a server is off if nothing was shared to it, unless the user named it or it is remote.
      const isExpected = known.length > 0 || choice.server !== undefined || (server === chosen && !isLoopback(server));
      if (isExpected) problems.push(toTrecError(error));
      return known.map(unconfirmed);
    }
  });
  // One server may answer at several addresses.
  const byId = new Map<string, ListedShare>();
  for (const share of (await Promise.all(lists)).flat()) {
    if ((byId.get(share.id)?.state ?? "unknown") === "unknown") byId.set(share.id, share);
  }
  return { shares: [...byId.values()].sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt)), problems };
}

async function askServer(target: ServerTarget, receipts: Receipt[]): Promise<ListedShare[]> {
  const client = new ShareClient(target, { patienceMs: 0, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const unlisted = new Map(receipts.map((receipt) => [receipt.id, receipt]));
  const shares = (await client.list()).map((share): ListedShare => {
    const { id, kind, events, updatedAt, expiresAt } = share;
    const sessionId = unlisted.get(id)?.sessionId ?? share.key;
    unlisted.delete(id);
    const stuck = share.live ? (share.stuck ?? uploaderTrouble(sessionId, id)) : undefined;
    const state = stuck ? "stuck" : share.live ? "live" : "shared";
    const isPrivate = share.private ?? false;
    return {
      ...client.placeOf(share),
      kind,
      sessionId,
      state,
      stuck,
      private: isPrivate,
      events,
      updatedAt,
      expiresAt,
    };
  });
  // A receipt that the server did not list is of a deleted share, or of one made with another token.
  const rest = unlisted.values();
  const check = async () => {
    for (const receipt of rest) {
      if ((await client.get(receipt.id).catch(errnoOf)) === "no_such_share") await forgetShare(receipt);
      else shares.push(unconfirmed(receipt));
    }
  };
  await Promise.all(Array.from({ length: CHECKS_AT_ONCE }, check));
  return shares;
}

/** Why this machine's uploader cannot update the share, which its server may not know. */
function uploaderTrouble(sessionId: string | null, id: string): string | undefined {
  const status = sessionId === null ? undefined : readShareStatus(sessionId);
  return status?.url.endsWith(id) ? status.stuck : undefined;
}

function unconfirmed({ id, url, server, kind, sessionId, sharedAt }: Receipt): ListedShare {
  const unknown = { state: "unknown", private: null, events: null, expiresAt: null } as const;
  return { id, url, server, kind, sessionId, ...unknown, updatedAt: sharedAt };
}
