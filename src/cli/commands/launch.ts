import { loadTheme } from "../../render/theme-file.ts";
import { SSH_FLAG, withSessions } from "../session-access.ts";
import { launchRequest, recordingOutput, TERMINAL_FLAGS } from "../terminal-flags.ts";
import { defineWritingCommand } from "../writing-command.ts";

export default defineWritingCommand({
  group: "Named sessions",
  summary: "Start a program in a session that stays until it is closed",
  description: "Without a program, it starts your shell.",
  program: "optional",
  flags: {
    name: { type: "string", short: "n", value: "NAME", required: true, help: "What to call the session" },
    ...TERMINAL_FLAGS,
    ssh: SSH_FLAG,
  },
  examples: [
    "trec launch --name sh",
    "trec launch --name ed -- vim notes.txt",
    "trec launch --name top --cols 120 --rows 40 -- htop",
  ],
  outputs: { record: recordingOutput },
  async run(flags, context) {
    const { name, ssh } = flags;
    const theme = flags.theme === undefined ? undefined : loadTheme(flags.theme);
    const status = await withSessions(ssh, (call) => call("launch", { ...launchRequest(flags), name, theme }));
    context.result(status, name);
  },
});
