import { expect } from "vitest";
import { DEFAULT_LOOK } from "../../src/render/look.ts";
import { Painter } from "../../src/render/painter.ts";
import { renderSvg } from "../../src/render/svg.ts";
import { parseTheme } from "../../src/render/theme-file.ts";
import { diffFrames } from "../../src/screen/diff.ts";
import { printDiff } from "../../src/screen/diff-print.ts";
import { frameJson } from "../../src/screen/frame-json.ts";
import { frameFromJson } from "../../src/screen/frame-json-reader.ts";
import { packFrame, unpackFrame } from "../../src/screen/pack.ts";
import { DEFAULT_THEME } from "../../src/screen/theme.ts";
import { fuzz, mutatedJson, nearlyValidJson, orRefused, REFUSED } from "../support/fuzz.ts";
import { RED_BLOCKS } from "../support/images.ts";
import { emulate } from "../support/terminal.ts";

const FRAMES = ["a漢字", "\x1b[4:3;58;5;9me\u0301\x1b]8;;x:y\x07\x1b[7mb", RED_BLOCKS.sixel, RED_BLOCKS.kitty].map(
  (output) => emulate(output, { cols: 4, rows: 3 }).frame,
);

fuzz(
  "a damaged frame is refused, or is well formed and can be compared and drawn",
  nearlyValidJson(FRAMES.map((frame) => frameJson(frame, DEFAULT_THEME))),
  async (json) => {
    const frame = await orRefused(() => frameFromJson(json, "f"));
    if (!frame || frame.cols * frame.rows > 1000) return REFUSED;
    const { cols, lines, cursor } = frame;
    for (const { cells } of lines) expect(cells.map(({ width }) => width).join("")).toMatch(/^(1|20)*$/);
    expect(lines.every(({ cells }) => cells.length === cols)).toBe(true);
    expect(!cursor || lines[cursor.y]?.cells[cursor.x]).toBeTruthy();
    expect(diffFrames(frame, unpackFrame(packFrame(frame))).same).toBe(true);
    expect(printDiff(diffFrames(frame, FRAMES[0], { masks: [/a/] }))).not.toContain("\x1b");
    expect(renderSvg(frame, DEFAULT_LOOK)).not.toMatch(/="[^"]*(NaN|Infinity)[^"]{0,40}"/);
    new Painter(frame, { ...DEFAULT_LOOK, pixelRatio: 0.7 }).paint(frame);
  },
  500,
);

const PALETTE = Array(8).fill("#123");

fuzz(
  "a damaged theme is refused, or has every colour",
  mutatedJson([
    { version: 1, foreground: "#aabbcc", cursorColor: "abc", bright_red: "#f00", palette: PALETTE },
    { fg: "#aabbcc", bg: "#010203", palette: PALETTE.join(":") },
    { name: "ignored", author: { name: "ignored", links: [] }, red: "#f00", selection: "#123" },
  ]),
  async (json) => {
    const theme = await orRefused(() => parseTheme(json, "t"));
    if (!theme) return REFUSED;
    const colors = Object.values(theme).flat();
    expect(colors.length).toBeGreaterThanOrEqual(19);
    expect(colors.filter((color) => color !== (color & 0xffffff))).toEqual([]);
  },
);
