import { expect, onTestFinished, test } from "vitest";
import { screenText } from "../../src/screen/text.ts";
import { LiveSession } from "../../src/session/live-session.ts";
import { trec } from "../support/cli.ts";

const SET_UP = "printf '\\033[?1049h\\033[?25l\\033[2J\\033[H'";

async function launch(script: string) {
  const session = await LiveSession.launch({ command: ["sh", "-c", script] });
  onTestFinished(async () => void (await session.close()));
  const settled = async (deadlineMs = 20_000) => {
    const { reason, frame } = await session.screen({ settleMs: 50, deadlineMs });
    return [reason, screenText(frame.lines).trim()];
  };
  return { session, settled };
}

test("capture waits past the set-up for the first draw", async () => {
  const script = `${SET_UP}; sleep 0.8; echo drawn; read x`;
  expect((await trec(["capture", "--out", "-", "--", "sh", "-c", script])).stdout).toBe("drawn\n");
});

test("a program that has only set the terminal up is neither settled nor idle", async () => {
  const { session, settled } = await launch("printf '\\033[?1h\\033[H \\n'; read x");
  expect(await settled(400)).toEqual(["deadline", ""]);
  await expect(session.wait({ idle: true, settleMs: 10, timeoutMs: 100 })).rejects.toThrow("drew nothing");
});

test("the first key waits for the first draw", async () => {
  const { session, settled } = await launch(`printf "\\033[?1h"; sleep 0.5; printf "name: "; read x`);
  await session.send({ steps: ["text:key"] });
  expect(await settled()).toEqual(["idle", "name: key"]);
});

test.skipIf(process.platform !== "linux")("a full-screen program that a shell starts must draw too", async () => {
  const { session, settled } = await launch(`printf '$ '; read x; ${SET_UP}; sleep 0.6; echo drawn; read x`);
  await session.send({ steps: ["wait:$", "enter"] });
  expect(await settled()).toEqual(["idle", "drawn"]);
});

test.each([
  { name: "clears its screen", script: "echo hi; read x; printf '\\033[2J'; sleep 60", steps: ["wait:hi", "enter"] },
  { name: "takes input and draws nothing", script: `stty -echo; ${SET_UP}; read x; read x`, steps: ["enter"] },
  { name: "draws only a colour", script: "printf '\\033[44m\\033[2J'; sleep 60", steps: [] },
  { name: "exits", script: SET_UP, steps: ["sleep:0"], reason: "exited" },
])("a blank screen is settled when the program $name", async ({ script, steps, reason = "idle" }) => {
  const { session, settled } = await launch(script);
  await session.send({ steps });
  expect(await settled()).toEqual([reason, ""]);
});
