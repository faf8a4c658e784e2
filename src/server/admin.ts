/** The actions of `trec admin`. They work on the database directly, and have no HTTP routes. */

import { badInput } from "../base/errors.ts";
import { plural } from "../base/plural.ts";
import { minute, table } from "../base/table.ts";
import { newToken } from "../home/config.ts";
import { parseLink } from "../share/address.ts";
import { accessWord } from "../share/protocol.ts";
import type { Database } from "./store/database.ts";
import { countPendingErasures, eraseDeleted } from "./store/eraser.ts";
import { describeShare, listShares } from "./store/shares.ts";
import { Store } from "./store/store.ts";
import { enrolToken, listTokens, revokeToken } from "./store/tokens.ts";

interface AdminAction {
  target: "required" | "optional" | "none";
  run(database: Database, target: string): Promise<{ value: object; text: string; notice?: string }>;
}

const mebibytes = (bytes: number) => (bytes / 2 ** 20).toFixed(1);

export const ADMIN_ACTIONS: Record<string, AdminAction> = {
  "token add": {
    target: "optional",
    async run({ queries }, given) {
      const name = given.trim() || "unnamed";
      if (!/^\P{Cc}{1,100}$/u.test(name)) {
        throw badInput("usage", "A token's name is one line of at most 100 characters.", "Choose another name.");
      }
      const token = newToken();
      const id = await enrolToken(queries, token, name);
      const notice = `Added token ${id} (${name}). It cannot be shown again. Its owner keeps it with "trec login --server URL".`;
      return { value: { id, name, token }, text: token, notice };
    },
  },
  "token list": {
    target: "none",
    async run({ queries }) {
      const tokens = await listTokens(queries);
      const rows = tokens.map(({ id, name, bytes, createdAt, usedAt, revokedAt }) => {
        return [id, name, mebibytes(bytes), minute(createdAt), minute(usedAt), minute(revokedAt, "-")];
      });
      return { value: { tokens }, text: table([["ID", "NAME", "MIB", "CREATED", "LAST WRITE", "REVOKED"], ...rows]) };
    },
  },
  "token revoke": {
    target: "required",
    async run({ queries }, target) {
      const token = await revokeToken(queries, target);
      const notice = 'Its browsers are signed out. Its shares are still up: see "trec admin share list".';
      return { value: token, text: `Revoked token ${token.id} (${token.name}).`, notice };
    },
  },
  "share list": {
    target: "none",
    async run({ queries }) {
      const names = new Map((await listTokens(queries)).map(({ id, name }) => [id, name]));
      const shares = (await listShares(queries)).map((share) => {
        return { ...describeShare(share), token: { id: share.token_id, name: names.get(share.token_id) } };
      });
      const rows = shares.map(({ id, kind, token, events, bytes, updatedAt, expiresAt, private: isPrivate }) => {
        const owner = `${token.id} (${token.name})`;
        return [
          id,
          kind,
          accessWord(isPrivate),
          owner,
          String(events),
          mebibytes(bytes),
          minute(updatedAt),
          minute(expiresAt),
        ];
      });
      const heads = ["ID", "KIND", "ACCESS", "TOKEN", "EVENTS", "MIB", "UPDATED", "EXPIRES"];
      const erasing = await countPendingErasures(queries);
      const notice = erasing > 0 ? `Still to be erased from the disk: ${plural(erasing, "deleted share")}.` : undefined;
      return { value: { shares, erasing }, text: table([heads, ...rows]), notice };
    },
  },
  "share delete": {
    target: "required",
    async run(database, target) {
      const { id } = parseLink(target);
      await new Store(database).delete(id);
      const obstacle = await eraseDeleted(database).then(
        () => undefined,
        (error: Error) => error.message,
      );
      const notice =
        obstacle && `It is not wholly erased from the disk yet: "trec serve" will finish that. ${obstacle}`;
      return { value: { id, deleted: true, erased: !obstacle }, text: `Deleted share ${id}.`, notice };
    },
  },
};
