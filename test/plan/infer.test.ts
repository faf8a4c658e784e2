import fc from "fast-check";
import { expect, test } from "vitest";
import { formatStep } from "../../src/input/steps.ts";
import { analyze } from "../../src/plan/infer/checkpoints.ts";
import { cuedInputs } from "../../src/plan/infer/cued-input.ts";
import { testOf } from "../../src/plan/infer/cues.ts";
import { makePlan } from "../../src/plan/plan.ts";
import { openRecording } from "../../src/recording/open.ts";
import { input, output, writeRecording } from "../support/recordings.ts";
import { session } from "./sessions.ts";

function script(lines: (string | number)[], header = {}): unknown[] {
  const plan = makePlan(openRecording(writeRecording(session([...lines, 900, "> q"]), header)), { timing: "screen" });
  expect(plan.steps.every(({ sleepMs }) => sleepMs === 0)).toBe(true);
  return plan.steps.flatMap(({ wait, step }) => [...(wait?.cue ? [wait.cue] : []), formatStep(step)]).slice(0, -1);
}

const ENTER = [200, "> \r", "< \r\n"];
const FULL_SCREEN = "< \x1b[?1049h\x1b[?25l\x1b[?1000h\x1b[?1006h";
const spin = (text: string) => [..."|/-\\|/-\\|/-\\"].flatMap((glyph) => [80, `< \r${text} ${glyph}`]);

test.each([
  {
    name: "the output of a command, not its echo",
    lines: ["< $ ", 900, "+ sleep 1; echo done", ...ENTER, 1000, "< done\r\n$ "],
    script: [{ text: "$" }, "text:sleep 1; echo done", "enter", { text: "done\n$" }],
  },
  {
    name: "a prompt that comes back with no output",
    lines: ["< $ ", 900, "+ cd src", ...ENTER, "< $ "],
    script: [{ text: "$" }, "text:cd src", "enter", { text: "cd src\n$" }],
  },
  {
    name: "a prompt under the same output as before",
    lines: ["< $ ls\r\nfile\r\n$ ls\r\nfile\r\n$ ", 900, "+ ls", ...ENTER, "< file\r\n$ "],
    script: [
      { text: "$" },
      "text:ls",
      { text: "ls(?!\\s*\\S)", regex: true },
      "enter",
      { text: "^\\$(?!\\s*\\S)", regex: true },
    ],
  },
  {
    name: "no duration, and no number that may be random",
    lines: ["< $ ", 900, "+ make", ...ENTER, "< Built 9f3a1c in 1.25s\r\n$ "],
    script: [{ text: "$" }, "text:make", "enter", { text: "in.*\\n\\$$", regex: true }],
  },
  {
    name: "the last of several writes",
    lines: [FULL_SCREEN, "< A fine heading", 60, "< \x1b[9HReady"],
    script: [{ text: "Ready" }],
  },
  {
    name: "the end of a slow start",
    lines: [3000, ...spin("Loading"), 80, "< \r\x1b[KName: "],
    script: [{ text: "Name:" }],
  },
  {
    name: "text that goes",
    lines: [FULL_SCREEN, "< Main window\r\nHelp is open", 900, "> \x1b[3~", "< \r\x1b[K"],
    script: [{ text: "Help is open" }, "delete", { text: "Help is open", gone: true }],
  },
  {
    name: "a selection that moves",
    lines: [FULL_SCREEN, "< \x1b[7mApples\x1b[m\r\nPears", 900, "> \x1b[B", "< \x1b[HApples\r\n\x1b[7mPears"],
    script: [{ text: "Apples" }, "down", { change: true, idle: true }],
  },
  {
    name: "a change, but no quiet, beside a spinner",
    lines: [
      FULL_SCREEN,
      "< Apples\r\n",
      ...spin("Sync"),
      "> \x1b[B",
      "< \x1b[H\x1b[7mApples\x1b[m\r\n",
      ...spin("Sync"),
      -850,
    ],
    script: [{ text: "Sync" }, "down", { change: true }],
  },
  {
    name: "a click on a word that shows once",
    lines: [FULL_SCREEN, "< [ Save ] [ Quit ]", 900, "> \x1b[<0;13;1M", 60, "> \x1b[<0;13;1m"],
    script: [{ text: "[ Save ] [ Quit ]" }, "click-text:Quit"],
  },
  {
    name: "a click on a word that shows twice",
    lines: [FULL_SCREEN, "< Quit? Quit", 900, "> \x1b[<0;8;1M", 60, "> \x1b[<0;8;1m"],
    script: [{ text: "Quit? Quit" }, "click:7,0"],
  },
  {
    name: "nothing between quick keys",
    lines: [FULL_SCREEN, "< Row one", 900, "> \x1b[B", "< \rRow two", 30, "> \x1b[B", "< \rRow three"],
    script: [{ text: "Row one" }, "down", "down", { text: "Row three" }],
  },
])("waits for $name", ({ lines, script: expected }) => {
  expect(script(lines)).toEqual(expected);
});

test("a wait for a prompt suits another user, host and folder", () => {
  const prompt = "< maker@bench:~/app$ ";
  const header = { user: "maker", host: "bench", home: "/home/maker", cwd: "/home/maker/app" };
  const cue = script([prompt, 900, "+ make", ...ENTER, "< All done\r\n", prompt], header).at(-1) as { text: string };
  expect(new RegExp(cue.text, "m").test("All done\nroot@runner:/srv/job#")).toBe(true);
  expect(new RegExp(cue.text, "m").test("All done\n")).toBe(false);
});

test("each cue holds on its own screen, and on none since the cue before", () => {
  const word = fc.constantFrom("ls", "done", "a.b", "$", "12:30", "7", "漢字", "(x)");
  const command = fc.tuple(word, fc.array(word, { maxLength: 8 }));
  fc.assert(
    fc.property(fc.array(command, { minLength: 1, maxLength: 5 }), (commands) => {
      const lines = commands.flatMap(([typed, rows]) => [
        900,
        `+ ${typed}`,
        ...ENTER,
        ...rows.flatMap((row) => [50, `< ${row}\r\n`]),
        50,
        "< % ",
      ]);
      const recording = openRecording(writeRecording(session(["< % ", ...lines, 900, "> q"]), { rows: 6 }));
      const passages = [...cuedInputs(analyze(recording))];
      expect(passages.length).toBeGreaterThan(commands.length);
      passages.forEach(({ actions, cue }, i) => {
        if (cue?.text === undefined) return;
        expect(actions.some(({ frame }) => testOf(cue)(frame))).toBe(false);
        expect(testOf(cue)(passages[i + 1].actions[0].frame)).toBe(true);
      });
    }),
    { numRuns: 60 },
  );
});

test("a second try at a password waits for the second prompt", () => {
  const attempt = (timeMs: number, answer: string): RecordingEvent[] => [
    { timeMs, kind: "secret", source: "user" },
    input(timeMs + 1, "\r"),
    output(timeMs + 500, answer),
  ];
  const events = [output(0, "Password: "), ...attempt(900, "\r\nSorry\r\nPassword: "), ...attempt(3000, "\r\nHello")];
  const { steps } = makePlan(openRecording(writeRecording(events)), { timing: "screen" });
  expect(steps.flatMap(({ wait }) => wait?.cue ?? [])).toEqual([{ text: "Sorry\nPassword:" }]);
});

test("typing ahead stops for the end of the command, if that came in the middle of it", () => {
  const lines = ["< $ ", 900, "+ make", ...ENTER, 900, "+ ec", 50, "< done\r\n$ ec", "+ ho", 900, "> q"];
  const { checkpoints } = analyze(openRecording(writeRecording(session(lines))));
  expect([...checkpoints()].map(({ actions }) => actions.map(({ step }) => formatStep(step)).join(" "))).toContain(
    "text:e text:c",
  );
});

test("a command that was typed ahead of gets all of its time, and the next one does not", () => {
  const slow = ["+ make", ...ENTER, 40_000, "+ ls", 900, "< done\r\n$ ls"];
  const answer = (text: string) => [...ENTER, `< ${text}\r\n$ `, 900];
  const events = session(["< $ ", 900, ...slow, 900, ...answer("file"), "+ pwd", ...answer("here"), "> q"]);
  const [ahead, next] = [...cuedInputs(analyze(openRecording(writeRecording(events))))].slice(-3);
  expect(ahead.tookMs).toBeGreaterThan(40_000);
  expect(next.tookMs).toBeLessThan(1000);
});
