import { badInput, errnoOf } from "../../base/errors.ts";
import { defineCommand } from "../command.ts";
import { NAME_ARGUMENT, SSH_FLAG, withSessions } from "../session-access.ts";

export default defineCommand({
  group: "Named sessions",
  summary: "Stop a session's program and all that it started",
  args: { name: { ...NAME_ARGUMENT, optional: true } },
  flags: { all: { type: "boolean", help: "Close every session" }, ssh: SSH_FLAG },
  examples: ["trec close ed", "trec close --all"],
  async run({ name, all, ssh }, context) {
    if (all === (name !== undefined)) throw badInput("usage", "Say what to close.", "Give either a name or --all.");
    const result = await withSessions(ssh, async (call) => {
      const close = async (session: string) => ({ session, ...(await call("close", { session })) });
      if (name !== undefined) return close(name);
      const { sessions } = await call("list", {});
      const outcomes = await Promise.allSettled(sessions.map(({ session }) => close(session)));
      // A session that went away since it was listed is not an error.
      for (const outcome of outcomes)
        if ("reason" in outcome && errnoOf(outcome.reason) !== "no_session") throw outcome.reason;
      return { closed: outcomes.flatMap((outcome) => ("value" in outcome ? [outcome.value] : [])) };
    });
    context.result(result, "");
  },
});
