/** Several texts, groups, `nth` and regions, through the library. */

import { expect, test } from "vitest";
import { open, openReader } from "../support/terminal.ts";

const box = (x: number, y: number, title: string, text: string) =>
  [`┌${`─${title}`.padEnd(8, "─")}┐`, `│${text.padEnd(8)}│`, `└${"─".repeat(8)}┘`]
    .map((row, index) => `\x1b[${y + index + 1};${x + 1}H${row}`)
    .join("");

/** A program that draws the next screen at each Enter. */
const screens = (...all: string[]) =>
  open(["sh", "-c", `stty -echo; for s; do printf '\\033[2J%s' "$s"; read a; done; cat`, "sh", ...all]);

const TWO = box(0, 0, "Left", "a.txt") + box(10, 0, "Right", "a.txt 7");
const SHORT = { timeoutMs: 50 };

test("a wait for several texts says which came, and gives its groups", async () => {
  const session = await screens("working", "failed 3 of 9, passed");
  await session.waitForText("working");
  const waiting = session.waitForText(["passed", /FAILED (\d)(!)? of (?<all>\d)/i]);
  await session.send("enter");
  expect(await waiting).toMatchObject({
    index: 1,
    text: "failed 3 of 9",
    groups: ["3", null, "9"],
    named: { all: "9" },
  });
  expect((await session.find(/(\d)/)).map(({ groups }) => groups)).toEqual([["3"], ["9"]]);
  await expect(session.waitForText(["x1", /x2/], SHORT)).rejects.toThrow('"x1" or /x2/ did not appear');
  await expect(session.waitForGone(["working", "passed"], SHORT)).rejects.toThrow("did not go away");
  await expect(session.waitForText([])).rejects.toThrow("The list of texts is empty");
});

test("a region and nth choose among matches, whose positions stay the screen's", async () => {
  const session = await screens(TWO);
  const right = await session.waitForPane("Right");
  const second = { x: 11, y: 1, width: 5, text: "a.txt" };
  expect(await right.waitForText("a.txt")).toEqual(second);
  expect(await session.within(10, 0, 10, 3).find("a.txt")).toEqual([second]);
  expect(await session.find("a.txt", { nth: 1 })).toEqual([second]);
  expect(await session.find("a.txt", { nth: 2 })).toEqual([]);
  expect(await right.find(/^a.* (\d)$/)).toMatchObject([{ x: 11, groups: ["7"] }]);
  expect(await right.within(12, 0, 3, 9).text()).toBe(".tx\n");
  await expect(session.waitForText("a.txt", { nth: 2, ...SHORT })).rejects.toThrow("the screen has 2");
  await expect(session.pane("Left").waitForText("7", SHORT)).rejects.toThrow('"7" did not appear in the pane "Left"');
  await expect(session.pane("Left").send(["wait:7"], SHORT)).rejects.toThrow("did not appear in the pane");
});

test("a wait waits for its pane, and follows it", async () => {
  const session = await screens("start", box(0, 0, "Job", "busy"), `\x1b[2;2Hdone${box(20, 5, "Job", "done")}`, "end");
  const job = session.pane("Job");
  const done = job.waitForText("done");
  await session.send("wait:start", "enter");
  await job.waitForText("busy");
  await expect(session.waitForPaneGone("Job", SHORT)).rejects.toThrow('The pane "Job" did not go away');
  await session.send("enter");
  expect(await done).toMatchObject({ x: 21, y: 6 });
  await session.send("enter");
  await session.waitForPaneGone("Job");
});

test("a missing pane is an error that lists the titles, also for text that should be gone", async () => {
  const session = await screens(TWO);
  await session.waitForPane("Right");
  const titles = 'The panes are "Left" at 1,1,8,1, "Right" at 11,1,8,1.';
  const typo = session.pane("Rihgt");
  for (const call of [() => typo.find("a"), () => typo.text(), () => typo.snapshot()]) {
    await expect(call()).rejects.toMatchObject({ code: "no_pane", message: expect.stringContaining(titles) });
  }
  await expect(typo.waitForGone("x", SHORT)).rejects.toThrow(titles);
});

test("a change counts only inside the region", async () => {
  const session = await screens(TWO, box(0, 0, "Left", "b.txt") + box(10, 0, "Right", "a.txt 7"));
  await session.send("wait:7", "enter", "wait:b.txt");
  await session.waitForPane("Right");
  await session.pane("Left").waitForChange();
  await expect(session.pane("Right").waitForChange(SHORT)).rejects.toThrow('The pane "Right" did not change');
});

test("a region's snapshot, raw output and screens hold nothing from outside it", async () => {
  const session = await screens(`${TWO}\x1b[2;13H`);
  const right = await session.waitForPane("Right");
  const { frame, region, output, text } = await right.snapshot();
  expect([text, Buffer.from(output).toString()]).toEqual(["a.txt 7\n", "a.txt 7"]);
  expect({ region, ...frame }).toMatchObject({ region: { x: 11, y: 1 }, cols: 8, rows: 1, cursor: { x: 1, y: 0 } });
  expect(await right.text({ marks: true })).toBe("a.txt 7\n[cursor at 12,1]\n[nothing highlighted]\n");
  expect((await right.screens().next()).value.frame).toEqual(frame);
  await expect(right.text({ scrollback: true })).rejects.toThrow("A region has no scrollback");
  await right[Symbol.asyncDispose]();
  expect((await session.status()).exit).toBeNull();
});

test("clickText takes the match in a pane, or the nth", async () => {
  const { session, received } = await openReader(`\x1b[?1000h\x1b[?1006h${TWO}\r\n`);
  await expect(session.clickText("a.txt")).rejects.toMatchObject({ code: "ambiguous_text" });
  await session.pane("Right").clickText("a.txt");
  await session.clickText("a.txt", { nth: 0 });
  await expect.poll(received).toBe("\x1b[<0;14;2M\x1b[<0;14;2m\x1b[<0;4;2M\x1b[<0;4;2m");
});
