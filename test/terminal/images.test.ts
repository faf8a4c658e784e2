import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { screenLines } from "../../src/block/screen-lines.ts";
import { imagePatches } from "../../src/screen/image-patches.ts";
import { screenText } from "../../src/screen/text.ts";
import { snapshotText } from "../../src/session/expect/snapshot.ts";
import { kitty, RED, RED_BLOCKS, solid, solidPng } from "../support/images.ts";
import { emulate } from "../support/terminal.ts";

const cells = (lines) => imagePatches(lines).map(({ x, y, cols, rows }) => `${cols}x${rows}+${x}+${y}`);
const shown = (output, options = {}) => cells(emulate(output, options).frame.lines);
const DOT = solid(1, 1, RED);

describe.each(Object.entries(RED_BLOCKS))("a %s image", (name, image) => {
  test.each([
    ["starts at the cursor", `\x1b[2;5H${image}`, ["3x2+4+1"]],
    ["makes room at the bottom", `\x1b[5H${image}`, ["3x2+0+3"]],
    ["scrolls away", `${image}\x1b[5H\n`, ["3x1+0+0"]],
    ["is not in a reused row", `${image}${"\n".repeat(8)}`, []],
    ["scrolls within margins", `\x1b[2;4r\x1b[2H${image}\x1b[4H\n`, ["3x1+0+1"]],
    ["is cleared", `${image}\x1b[2J`, []],
    ["is reset", `${image}\x1bc`, []],
    ["is not on the alternate screen", `${image}\x1b[?1049h`, []],
    ["returns with its screen", `${image}\x1b[?1049h${image}\x1b[?1049l`, ["3x2+0+0"]],
    ["waits for a synchronized update", `\x1b[?2026h${image}`, []],
    ["meets text", `${image}\x1b[Hx`, name === "kitty" ? ["3x2+0+0"] : ["2x1+1+0", "3x1+0+1"]],
    ["meets an erase", `${image}\x1b[H\x1b[J`, name === "kitty" ? ["3x2+0+0"] : []],
  ])("%s", (_, output, expected) => expect(shown(output)).toEqual(expected));

  test("goes into the scrollback, and survives a resize", () => {
    const { terminal } = emulate(`${image}${"\n".repeat(8)}`, { scrollback: 50 });
    terminal.resize({ cols: 10, rows: 4 });
    expect(cells(terminal.scrollback())).toEqual(["3x2+0+0"]);
  });
});

test.each([
  ["trec", "62;4;22", "0;180;90", true],
  ["xterm", "62;4;22", "0;180;90", false],
  ["kitty", "62;22", "1;0", true],
])("the %s profile advertises what it takes", (profile, attributes, geometry, hasKitty) => {
  const { replies } = emulate(`${kitty("a=q,i=31,s=1,v=1", DOT)}\x1b[c\x1b[?2;1S`, { profile });
  expect(replies).toEqual([
    ...(hasKitty ? ["\x1b_Gi=31;OK\x1b\\"] : []),
    `\x1b[?${attributes}c`,
    `\x1b[?2;${geometry}S`,
  ]);
  expect(shown(RED_BLOCKS.sixel, { profile })).toHaveLength(profile === "kitty" ? 0 : 1);
});

test.each([
  ["a file", kitty("a=T,i=1,f=100,t=f", Buffer.from("picture.png")), "i=1;EPERM:"],
  ["a temporary file", kitty("a=q,i=1,f=100,t=t", Buffer.from("picture.png")), "i=1;EPERM:"],
  ["shared memory", kitty("i=1,s=1,v=1,t=s", Buffer.from("picture")), "i=1;EPERM:"],
  ["a huge size", kitty("i=1,s=99999,v=99999", DOT), "i=1;EFBIG:"],
  ["a bomb", kitty("i=1,s=1,v=1,o=z", deflateSync(Buffer.alloc(1e7))), "i=1;EINVAL:"],
  ["too little data", kitty("i=1,s=2,v=2", DOT), "i=1;ENODATA:"],
  ["a bad PNG", kitty("i=1,f=100", DOT), "i=1;EBADPNG:"],
  ["an unknown image", kitty("a=p,i=1,p=2"), "i=1,p=2;ENOENT:"],
  ["zlib", kitty("i=1,s=1,v=1,o=z", deflateSync(DOT)), "i=1;OK"],
  ["a number", kitty("I=7,f=100", solidPng(2, 2, RED)), "i=1,I=7;OK"],
  ["padded chunks", kitty("i=1,s=1,v=1,m=1", DOT.subarray(0, 1)) + kitty("m=0", DOT.subarray(1)), "i=1;OK"],
])("kitty's reply to %s", (_, output, reply) => {
  expect(emulate(output).replies).toEqual([expect.stringContaining(`\x1b_G${reply}`)]);
});

const [FIRST, SECOND] = ["1x1+0+0", "1x1+1+0"];
test.each([
  ["d=a", []],
  ["d=i,i=1", [SECOND]],
  ["d=i,i=1,p=9", [FIRST, SECOND]],
  ["d=p,x=2,y=1", [FIRST]],
  ["d=x,x=1", [SECOND]],
  ["d=y,y=2", [FIRST, SECOND]],
  ["d=z,z=5", [FIRST]],
  ["d=R,x=2,y=3", [FIRST]],
])("kitty deletes with %s", (control, left) => {
  const two = kitty("a=T,i=1,p=1,s=1,v=1", DOT) + kitty("a=T,i=2,s=1,v=1,z=5", DOT);
  expect(shown(two + kitty(`a=d,${control}`))).toEqual(left);
});

test("placeholders show the placement that their colours name, and read as blanks", () => {
  const placed = kitty("i=42,s=1,v=1", DOT) + kitty("a=p,i=42,p=7,U=1,c=2,r=1") + kitty("a=p,i=42,p=8,U=1,c=8,r=4");
  const { frame } = emulate(`${placed}\x1b[38;5;42;58;5;7m\u{10eeee}\u0305\u{10eeee}`);
  expect(imagePatches(frame.lines)).toMatchObject([{ cols: 2, rows: 1, target: { width: 18, height: 18 } }]);
  expect(screenText(frame.lines)).toBe("");
});

test("iTerm2's parts make one image, sized as asked", () => {
  const data = solidPng(10, 10, RED).toString("base64");
  const parts = [
    "MultipartFile=inline=1;width=4",
    `FilePart=${data.slice(0, 9)}`,
    `FilePart=${data.slice(9)}`,
    "FileEnd",
  ];
  expect(shown(parts.map((part) => `\x1b]1337;${part}\x07`).join(""))).toEqual(["4x2+0+0"]);
});

test("past the cap, an image on the screen outlasts those that are not", () => {
  const { terminal, replies } = emulate(RED_BLOCKS.sixel);
  const large = deflateSync(Buffer.alloc(4 * 2048 * 2048));
  for (let id = 1; id <= 9; id++) terminal.write(kitty(`i=${id},q=1,s=2048,v=2048,o=z`, large));
  terminal.write(kitty("a=p,i=1"));
  expect(replies).toEqual([expect.stringContaining("ENOENT")]);
  expect(cells(terminal.frame().lines)).toEqual(["3x2+0+0"]);
});

test("a text snapshot names each image", () => {
  expect(snapshotText(screenLines(emulate(RED_BLOCKS.sixel).frame, false), {}, {})).toMatch(
    /^image [\da-f]{24} over 3x2 at 0,0$/m,
  );
});
