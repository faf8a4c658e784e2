import { expect, test } from "vitest";
import { PROFILE_NAMES, PROFILES } from "../../src/terminal/profiles.ts";
import { emulate } from "../support/terminal.ts";

const hex = (text) => Buffer.from(text).toString("hex").toUpperCase();

test("queries are answered in order, with the true colour and position", () => {
  const { replies } = emulate("\x1b[c\x1b]11;?\x1b\\\x1b[999;999f\x1b[6n", { cols: 80, rows: 24 });
  expect(replies).toEqual(["\x1b[?62;4;22c", "\x1b]11;rgb:0d0d/1111/1717\x1b\\", "\x1b[24;80R"]);
});

test.each([
  { name: "the cursor after the last column", query: `${"x".repeat(20)}\x1b[6n`, reply: "\x1b[1;20R" },
  { name: "the cursor in origin mode", query: "\x1b[3;5r\x1b[?6h\x1b[6n", reply: "\x1b[1;1R" },
  { name: "the foreground", query: "\x1b]10;?\x07", reply: "\x1b]10;rgb:c9c9/d1d1/d9d9\x07" },
  { name: "a cube colour", query: "\x1b]4;196;?\x07", reply: "\x1b]4;196;rgb:ffff/0000/0000\x07" },
  {
    name: "a colour that was set",
    query: "\x1b]4;1;#102030\x07\x1b]4;1;?\x07",
    reply: "\x1b]4;1;rgb:1010/2020/3030\x07",
  },
  {
    name: "a restored colour",
    query: "\x1b]11;#fff\x07\x1b]111\x07\x1b]11;?\x07",
    reply: "\x1b]11;rgb:0d0d/1111/1717\x07",
  },
  { name: "a named colour", query: "\x1b]11;blue\x07\x1b]11;?\x07", reply: "\x1b]11;rgb:0000/0000/ffff\x07" },
  { name: "a saved mode", query: "\x1b[?1006h\x1b[?1006s\x1b[?1006l\x1b[?1006r\x1b[?1006$p", reply: "\x1b[?1006;1$y" },
  { name: "dark or light", query: "\x1b[?996n\x1b]11;#ffffff\x07\x1b[?996n", reply: "\x1b[?997;1n\x1b[?997;2n" },
  { name: "sizes", query: "\x1b[14t\x1b[16t\x1b[18t", reply: "\x1b[4;90;180t\x1b[6;18;9t\x1b[8;5;20t" },
  { name: "an unknown mode", query: "\x1b[?9999$p", reply: "\x1b[?9999;0$y" },
  { name: "grapheme clusters", query: "\x1b[?2027$p\x1b[?2027l\x1b[?2027$p", reply: "\x1b[?2027;1$y\x1b[?2027;2$y" },
  { name: "synchronized output", query: "\x1b[?2026$p", reply: "\x1b[?2026;2$y" },
  { name: "the kitty keyboard", query: "\x1b[>5u\x1b[?u", reply: "\x1b[?5u" },
  { name: "modifyOtherKeys", query: "\x1b[>4;2m\x1b[?4m", reply: "\x1b[>4;2m" },
  { name: "a capability", query: `\x1bP+q${hex("Co")}\x1b\\`, reply: `\x1bP1+r${hex("Co")}=${hex("256")}\x1b\\` },
  { name: "an unknown capability", query: `\x1bP+q${hex("zz")}\x1b\\`, reply: `\x1bP0+r${hex("zz")}\x1b\\` },
  { name: "a capability that is not hex", query: "\x1bP+qrm -rf\x1b\\", reply: "\x1bP0+r\x1b\\" },
  { name: "the pen", query: "\x1b[1;4:3;48;2;1;2;3m\x1bP$qm\x1b\\", reply: "\x1bP1$r0;1;4:3;48;2;1;2;3m\x1b\\" },
  { name: "the cursor's shape", query: "\x1b[5 q\x1bP$q q\x1b\\", reply: "\x1bP1$r5 q\x1b\\" },
])("reports $name", ({ query, reply }) => {
  expect(emulate(query).replies.join("")).toBe(reply);
});

test("notes the queries that get no reply", () => {
  const { terminal, replies } = emulate("\x1b]52;c;?\x07\x1b]52;c;aGk=\x07\x1b[21t\x1b[?u\x1b_Ga=q;AAAA\x1b\\", {
    profile: "xterm",
  });
  expect(replies).toEqual([]);
  expect(terminal.unansweredQueries).toEqual(["\x1b]52;c;?", "\x1b[21t", "\x1b[?u", "\x1b_Ga=q"]);
});

test.each(PROFILE_NAMES)("the %s profile uses only the keyboard protocols that it claims", (profile) => {
  const { kittyKeyboard, modifyOtherKeys, version } = PROFILES[profile];
  const { terminal, replies } = emulate("\x1b[>q\x1b[>1u\x1b[?u\x1b[>4;2m", { profile });
  expect(replies).toEqual([`\x1bP>|${version}\x1b\\`, ...(kittyKeyboard ? ["\x1b[?1u"] : [])]);
  expect(terminal.modes).toMatchObject({ kittyKeyboard: +kittyKeyboard, modifyOtherKeys: modifyOtherKeys ? 2 : 0 });
});
