import { callingAgent } from "../../agents/terminals/caller.ts";
import { remoteControls } from "../../control/remote-controls.ts";
import { checkPositions, takeSecrets } from "../../input/check-steps.ts";
import { parseStep } from "../../input/steps.ts";
import { STEPS_HELP } from "../../input/steps-help.ts";
import { shellStatus } from "../../pty/exit-status.ts";
import { captureScreen } from "../../session/capture.ts";
import { type Controls, DEFAULTS } from "../../session/contract.ts";
import { LiveSession } from "../../session/live-session.ts";
import { SEND_OPTIONS, SETTLE_OPTIONS } from "../../session/options/calls.ts";
import { ArtifactOutput, captureOutputs, OUTPUT_FLAGS } from "../artifact-output.ts";
import { flagsFor } from "../option-flags.ts";
import { SSH_FLAG, withSessions } from "../session-access.ts";
import { launchRequest, milliseconds, recordingOutput, TERMINAL_FLAGS } from "../terminal-flags.ts";
import { defineWritingCommand } from "../writing-command.ts";

// A capture is of the visible screen, so it keeps no scrollback.
const { scrollback: _, ...SCREEN_FLAGS } = TERMINAL_FLAGS;

export default defineWritingCommand({
  group: "Capture",
  summary: "Run a program, drive it, and save its screen",
  description: `The screen is taken when the program exits or goes quiet. The program is then stopped.\n\n${STEPS_HELP}`,
  program: "required",
  flags: {
    waitFor: { type: "string", value: "TEXT", help: "Wait for this text before the steps" },
    send: { type: "list", short: "s", value: "STEP", variadic: true, help: "Steps to perform" },
    initialDelayMs: milliseconds("Pause this long first", 0),
    ...flagsFor({ paceMs: SEND_OPTIONS.paceMs, settleMs: SETTLE_OPTIONS.settleMs }),
    deadlineMs: milliseconds("The longest for each wait, and for the final quiet", DEFAULTS.timeoutMs),
    exitCode: { type: "boolean", help: "Exit with the program's status, if it has ended" },
    ...SCREEN_FLAGS,
    ...OUTPUT_FLAGS,
    ssh: SSH_FLAG,
  },
  examples: [
    "trec capture --out shot -- htop",
    "trec capture --out - -s 'text:ihello' escape -- vim",
    "trec capture --wait-for Quit -s click-text:Help 'wait:main help screen' --out help.png -- mc",
  ],
  outputs: { out: captureOutputs, record: recordingOutput },
  async run(flags, context) {
    const steps = flags.send.map(parseStep);
    const secrets = takeSecrets(steps, process.env);
    checkPositions(steps, flags);
    if (flags.waitFor !== undefined) parseStep(`wait:${flags.waitFor}`);
    const output = new ArtifactOutput(flags, [steps.findLast((step) => step.kind === "resize") ?? flags], context);
    const request = { ...launchRequest(flags), theme: output.look.theme, scrollback: 0 };

    const agent = flags.ssh === undefined ? callingAgent() : undefined;
    const makeRecorder = agent && (await import("../../agents/terminals/recorder.ts")).agentRecorderFor(agent);

    const signal = context.interruption();
    const capture = (session: Controls) => {
      const run = () => captureScreen(session, { ...flags, steps: flags.send, secrets, agent }, signal);
      return (session instanceof LiveSession ? session.answer({ agent }, run) : run()).finally(() => session.close({}));
    };
    const screen = await (flags.ssh === undefined
      ? capture(await LiveSession.launch(request, makeRecorder))
      : withSessions(flags.ssh, async (call) =>
          capture(remoteControls(call, (await call("launch", request)).session)),
        ));
    await output.deliver(screen, signal);
    if (flags.exitCode && screen.exit) process.exitCode = shellStatus(screen.exit);
  },
});
