/** A synchronized update that is never closed shows its text when it times out, and `verify` compares that text. */

import { dirname } from "node:path";
import { expect, test } from "vitest";
import { trec } from "../support/cli.ts";
import { input, output, writeRecording } from "../support/recordings.ts";

const [BEGIN, CLEAR] = ["\x1b[?2026h", "\x1b[H\x1b[2J"];

test.each([
  { when: "it is as recorded", recorded: `Total: ${BEGIN}42`, now: `Total: ${BEGIN}42`, status: 0 },
  { when: "it differs", recorded: `Total: ${BEGIN}42`, now: `Total: ${BEGIN}43`, status: 1 },
  { when: "only the new run has it", recorded: "Total: ", now: `Total: ${BEGIN}43`, status: 1 },
])("exits with $status when $when", async ({ recorded, now, status }) => {
  const events = [output(10, recorded), input(2020, "\r", "step"), output(2021, `\r\n${CLEAR}`)];
  const file = writeRecording([...events, { timeMs: 2022, kind: "exit", status: 0 }], {
    command: ["sh", "-c", `printf '${now}'; read line; printf '${CLEAR}'`],
  });
  const outcome = await trec(["verify", file, "--cwd", dirname(file), "--timeout-ms", "400"]);
  expect(outcome).toMatchObject({ status, stdout: expect.stringContaining(status === 0 ? "1 passed" : "Total: 43") });
});
