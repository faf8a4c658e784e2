import { callingAgent } from "../../agents/terminals/caller.ts";
import { checkFailed } from "../../base/errors.ts";
import { remoteControls } from "../../control/remote-controls.ts";
import { checkPositions, takeSecrets } from "../../input/check-steps.ts";
import { parseStep, STEPS_HELP } from "../../input/steps.ts";
import { shellStatus } from "../../pty/exit-status.ts";
import { compileRegion } from "../../screen/region.ts";
import { type Controls, DEFAULTS } from "../../session/contract.ts";
import { LiveSession } from "../../session/live-session.ts";
import { REGION_OPTIONS, SEND_OPTIONS, SETTLE_OPTIONS } from "../../session/options/calls.ts";
import { artifactOutput, captureOutputs, checkRowsAbove, MAX_ROWS_ABOVE, OUTPUT_FLAGS } from "../artifact-output.ts";
import { DURATION } from "../common-flags.ts";
import { flagsFor } from "../option-flags.ts";
import { SSH_FLAG, withSessions } from "../session-access.ts";
import { launchRequest, recordingOutput, TERMINAL_FLAGS } from "../terminal-flags.ts";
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
    initialDelayMs: { ...DURATION, default: 0, help: "Pause this long first" },
    ...flagsFor({ paceMs: SEND_OPTIONS.paceMs, settleMs: SETTLE_OPTIONS.settleMs }),
    ...flagsFor({ ...REGION_OPTIONS, nth: SEND_OPTIONS.nth }),
    deadlineMs: {
      ...DURATION,
      default: DEFAULTS.timeoutMs,
      help: "The longest for each wait, and for the final quiet",
    },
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
    const { initialDelayMs, waitFor, paceMs, settleMs, deadlineMs, within, pane, nth, ssh } = flags;
    const steps = [`sleep:${initialDelayMs}`, ...(waitFor === undefined ? [] : [`wait:${waitFor}`]), ...flags.send];
    const parsed = steps.map(parseStep);
    const secrets = takeSecrets(parsed, process.env);
    checkPositions(parsed, flags);
    // A bad region is refused before the program starts.
    const scrollback = !compileRegion(flags) && flags.fit;
    const output = artifactOutput(flags, [parsed.findLast((step) => step.kind === "resize") ?? flags], context);
    const request = {
      ...launchRequest(flags),
      theme: output.look.theme,
      scrollback: scrollback ? MAX_ROWS_ABOVE + 1 : 0,
    };

    const agent = ssh === undefined ? callingAgent() : undefined;
    const makeRecorder = agent && (await import("../../agents/terminals/recorder.ts")).agentRecorderFor(agent);

    const signal = context.interruption();
    const drive = async (session: Controls) => {
      await session.send({ steps, secrets, paceMs, within, pane, nth, timeoutMs: deadlineMs }, signal);
      if (pane !== undefined) await session.wait({ within, pane, timeoutMs: deadlineMs }, signal);
      const screen = await session.screen(
        { settleMs, deadlineMs, within, pane, scrollback, output: true, agent },
        signal,
      );
      if (screen.outputBytes > 0 || screen.exit) return screen;
      const hint = "It is still running. It may be waiting for input, or need a longer --deadline-ms.";
      throw checkFailed("no_output", `The program printed nothing within ${deadlineMs} ms.`, hint, { screen: [] });
    };
    const here = (live: LiveSession) => live.answer({ agent }, () => drive(live)).finally(() => live.close());
    const screen = await (ssh === undefined
      ? here(await LiveSession.launch(request, makeRecorder))
      : withSessions(ssh, async (call) => {
          const session = remoteControls(call, (await call("launch", request)).session);
          return drive(session).finally(() => session.close({}));
        }));
    checkRowsAbove(screen);
    await output.deliver(screen, signal);
    if (flags.exitCode && screen.exit) process.exitCode = shellStatus(screen.exit);
  },
});
