import { remoteControls } from "../../control/remote-controls.ts";
import { compileRegion } from "../../screen/region.ts";
import { REGION_OPTIONS, SETTLE_OPTIONS } from "../../session/options/calls.ts";
import { artifactOutput, captureOutputs, OUTPUT_FLAGS } from "../artifact-output.ts";
import { flagsFor, requestFrom } from "../option-flags.ts";
import { NAME_ARGUMENT, SSH_FLAG, withSessions } from "../session-access.ts";
import { defineWritingCommand } from "../writing-command.ts";

const OPTIONS = { ...REGION_OPTIONS, ...SETTLE_OPTIONS };

export default defineWritingCommand({
  group: "Named sessions",
  summary: "Save a session's settled screen",
  args: { name: NAME_ARGUMENT },
  flags: { ...OUTPUT_FLAGS, ...flagsFor(OPTIONS), ssh: SSH_FLAG },
  examples: ["trec snapshot ed --out shots/editor", "trec --ssh build-box snapshot top --out top.png"],
  outputs: { out: captureOutputs },
  async run(flags, context) {
    const output = artifactOutput(flags, [], context);
    const request = {
      ...requestFrom(OPTIONS, flags),
      scrollback: flags.fit && !compileRegion(flags),
      output: output.formats.includes("ansi"),
    };
    const screen = await withSessions(flags.ssh, (call) => remoteControls(call, flags.name).screen(request));
    await output.deliver(screen, context.interruption());
  },
});
