import { minute, table } from "../../base/table.ts";
import { listPublished } from "../../share/list.ts";
import { accessWord } from "../../share/protocol.ts";
import { SERVER_FLAG, TOKEN_FLAG } from "../../share/target.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  group: "Sharing",
  summary: "List what this device has published, newest first",
  description: 'Asks each server that it has a token for. A share whose server gives no answer is listed as "unknown".',
  flags: { server: { ...SERVER_FLAG, help: "List only this server's shares" }, token: TOKEN_FLAG },
  examples: ["trec shares", "trec shares --json"],
  async run({ server, token }, context) {
    const { shares, problems } = await listPublished({ server, token });
    if (problems[0] && shares.length === 0) throw problems[0];
    const rows = shares.map(({ url, state, events, updatedAt, expiresAt, sessionId, private: isPrivate }) => {
      const expiry = minute(expiresAt, state === "unknown" ? "-" : "never");
      const access = isPrivate === null ? "-" : accessWord(isPrivate);
      return [url, state, access, String(events ?? "-"), minute(updatedAt), expiry, sessionId ?? "-"];
    });
    const heads = ["LINK", "STATE", "ACCESS", "EVENTS", "UPDATED", "EXPIRES", "SESSION"];
    context.result({ shares, problems }, rows.length > 0 ? table([heads, ...rows]) : "");
    if (context.json) return;
    if (rows.length === 0) context.notice("Nothing is shared.");
    for (const { url, stuck } of shares) if (stuck) context.notice(`${url} is stuck: ${stuck}`);
    for (const { message } of problems) context.notice(message);
  },
});
