import { SESSION_METHODS } from "../../control/session-methods.ts";
import { defineCommand } from "../command.ts";
import { flagsFor, requestFrom } from "../option-flags.ts";
import { NAME_ARGUMENT, SSH_FLAG, withSessions } from "../session-access.ts";

const { params } = SESSION_METHODS.show;

export default defineCommand({
  group: "Named sessions",
  summary: "Print a session's settled screen as text",
  args: { name: NAME_ARGUMENT },
  flags: { ...flagsFor(params), ssh: SSH_FLAG },
  examples: ["trec show ed", "trec show build --scrollback --deadline-ms 0"],
  async run({ name, ssh, ...flags }, context) {
    const result = await withSessions(ssh, (call) => call("show", { session: name, ...requestFrom(params, flags) }));
    context.result(result, result.text.trimEnd());
  },
});
