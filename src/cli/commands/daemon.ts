import { HARNESS_NAMES } from "../../agents/harness-names.ts";
import { chooseSession } from "../../agents/sessions/choose.ts";
import { keepMemoryFlat } from "../../base/v8-tuning.ts";
import { runDaemon, type StopReason, uploadOnce } from "../../share/live/daemon.ts";
import { listReceipts } from "../../share/receipts.ts";
import { chooseTarget, SERVER_FLAG } from "../../share/target.ts";
import { describeDelta } from "../../share/wording.ts";
import { defineCommand } from "../command.ts";

const REASONS: Record<StopReason, string> = {
  once: "The share is up to date.",
  ended: "The session has ended.",
  idle: "The session has been idle too long.",
  deleted: "The share was deleted, or has expired.",
  stopped: "Stopped.",
};

export default defineCommand({
  group: "Sharing",
  summary: "Keep a shared session's link up to date",
  description:
    '"trec share --live" starts this for you. Run it yourself to go on after a restart. It never makes a share. ' +
    "The token is TREC_TOKEN, or the one in config.toml.",
  flags: {
    nativeSessionId: { type: "string", value: "ID", required: true, help: "The session" },
    harness: { type: "choice", choices: HARNESS_NAMES, help: "Look only among this agent's sessions" },
    server: { ...SERVER_FLAG, help: "The server (default: TREC_SERVER, else where the session was last shared)" },
    pollMs: { type: "integer", min: 10, default: 1000, help: "How often to look for new events" },
    quietMs: { type: "integer", min: 0, default: 5000, help: "Stop once an ended session has been still this long" },
    idleMs: { type: "integer", min: 1, default: 21_600_000, help: "Stop once any session has been still this long" },
    once: { type: "boolean", help: "Upload what is new or changed, and exit" },
  },
  examples: ["trec daemon --native-session-id 0b5e3c1a-7f42-4d8e-9a61-2c3d4e5f6a7b --once"],
  async run({ nativeSessionId, harness, server, once, ...timing }, context) {
    keepMemoryFlat();
    const session = chooseSession({ nativeSessionId, harness });
    const last = process.env.TREC_SERVER ? undefined : listReceipts().find(({ sessionId }) => sessionId === session.id);
    const target = chooseTarget({ server, implied: last?.server });
    const log = (message: string) => context.notice(`${new Date().toISOString()} ${message}`);
    const signal = context.interruption();
    const outcome = once
      ? await uploadOnce(target, session, signal)
      : await runDaemon(target, session, { ...timing, log, signal });
    context.result(outcome, `${REASONS[outcome.reason]} ${describeDelta(outcome)}`);
  },
});
