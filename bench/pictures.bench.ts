/** Still pictures from the library, warm, beside what the peers take for the same screen; and very large ones. */

import { realpathSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { require as requireSource } from "tsx/cjs/api";
import type { Frame } from "../src/screen/frame.ts";
import { TREC } from "../test/support/cli.ts";
import { scratch } from "../test/support/isolate.ts";
import { which } from "../test/support/programs.ts";
import { type Contender, command, compare, peer, report, reportUsage } from "./measure.ts";
import { SCREENS, SIZE, screensOf, WORDS } from "./screens.ts";

type Library = typeof import("../src/api/index.ts");
const { DEFAULT_LOOK, renderPng, renderSvg } = createRequire(import.meta.url)("../dist/index.cjs") as Library;

// What the package does not export is loaded as CommonJS, which is how it ships.
const source = (file: string) => requireSource(`../src/${file}.ts`, import.meta.url);
const { Painter } = source("render/painter") as typeof import("../src/render/painter.ts");
const { Terminal } = source("terminal/terminal") as typeof import("../src/terminal/terminal.ts");

function frameOf(output: string): Frame {
  const terminal = new Terminal(SIZE);
  terminal.write(output);
  return terminal.frame();
}

/** The same screen as new lines, so that no layout is left from the run before. */
const unseen = (frame: Frame): Frame => ({ ...frame, lines: frame.lines.map((line) => ({ ...line })) });

/** tuistory's renderer, in this process, so that it is as warm as ours. */
async function tuistory(output: string): Promise<Contender> {
  const executable = which("tuistory");
  if (!executable) return () => {};
  const load = (name: string) => import(pathToFileURL(createRequire(realpathSync(executable)).resolve(name)).href);
  const [{ ptyToJson }, { renderTerminalToImage }] = await Promise.all(
    ["ghostty-opentui", "ghostty-opentui/image"].map(load),
  );
  const screen = ptyToJson(output, SIZE);
  return () => renderTerminalToImage(screen, { format: "png", fontSize: 15, lineHeight: 1.2, devicePixelRatio: 2 });
}

/** It has no library, so this is its whole command. It is given a font, or it may find none and draw no text. */
function termctrl(output: string): Contender {
  const cwd = scratch();
  writeFileSync(join(cwd, "screen.ansi"), output);
  const flags = `--cols ${SIZE.cols} --rows ${SIZE.rows} --format png -o out --input screen.ansi`.split(" ");
  return command(["termctrl", "save", ...flags, "--font-family", "DejaVu Sans Mono"], { cwd });
}

export default async function pictures(): Promise<void> {
  for (const [name, output] of Object.entries(SCREENS)) {
    const frame = frameOf(output);
    await compare(`${name} 120x40 screen as a 2x PNG, warm`, {
      trec: () => renderPng(unseen(frame), DEFAULT_LOOK),
      ...peer("termctrl", termctrl(output)),
      ...peer("tuistory", await tuistory(output)),
    });
    await compare(`${name} 120x40 screen as an SVG, warm`, { trec: () => renderSvg(unseen(frame), DEFAULT_LOOK) });
    const sizes = [(await renderPng(frame, DEFAULT_LOOK)).length, Buffer.byteLength(renderSvg(frame, DEFAULT_LOOK))];
    report(`${name} as PNG and SVG`, sizes.map((bytes) => `${Math.round(bytes / 1000)} kB`).join(" and "));
  }

  for (const [name, output] of Object.entries(screensOf({ cols: 400, rows: 120 }))) {
    const cwd = scratch();
    writeFileSync(join(cwd, "screen"), output);
    reportUsage(`${name} 400x120 screen, five files`, [TREC, ..."ansi -i screen --cols 400 --rows 120".split(" ")], {
      cwd,
    });
  }

  const painter = new Painter(SIZE, { ...DEFAULT_LOOK, pixelRatio: 1 });
  const terminal = new Terminal(SIZE);
  await compare("typing 1,000 characters, repainted after each at ratio 1", {
    trec: () => {
      for (let i = 0; i < 1000; i++) {
        terminal.write(WORDS.charAt(i % WORDS.length));
        painter.paint(terminal.frame());
      }
    },
  });
}
