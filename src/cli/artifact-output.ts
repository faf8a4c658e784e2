/** The output flags that `capture`, `ansi` and `snapshot` share, and the writing of the files that they ask for. */

import { badInput } from "../base/errors.ts";
import { optimizeLate } from "../base/v8-tuning.ts";
import { checkWritable } from "../files/write.ts";
import type { Output } from "../outputs/rule.ts";
import * as artifacts from "../render/artifacts.ts";
import { resolveLook } from "../render/look-options.ts";
import { widenedForBar } from "../render/window/design.ts";
import { fitFrame, withRowsAbove } from "../screen/fit.ts";
import type { Size } from "../screen/frame.ts";
import { screenText } from "../screen/text.ts";
import type { SettledScreen } from "../session/contract.ts";
import type { Context, Flags, FlagValues } from "./command.ts";
import { print } from "./context.ts";
import { PICTURE_FLAGS } from "./picture-flags.ts";

export const OUTPUT_FLAGS = {
  out: {
    type: "string",
    short: "o",
    value: "STEM",
    default: "capture",
    path: "output",
    help: "Write STEM.svg, .png, .json, .txt and .ansi. With an extension, that file only; with -, print one format",
  },
  format: { type: "list", value: "A,B", help: `Write only these of ${artifacts.FORMATS.join(", ")}` },
  noPng: { type: "boolean", help: "Skip the PNG" },
  noSvg: { type: "boolean", help: "Skip the SVG" },
  fit: { type: "boolean", help: "Take the rows that scrolled off too, and crop to the content" },
  ...PICTURE_FLAGS,
} as const satisfies Flags;

/** The most rows that have scrolled off and still go into a picture. */
export const MAX_ROWS_ABOVE = 99_999;

/** Throws if a terminal that keeps one row more than MAX_ROWS_ABOVE may have lost some. */
export function checkRowsAbove({ scrollback }: Pick<SettledScreen, "scrollback">): void {
  if (scrollback.length <= MAX_ROWS_ABOVE) return;
  const hint = "Give --rows and no --fit to take the last screen, or shorten the output.";
  throw badInput("picture_too_large", `More than ${MAX_ROWS_ABOVE} rows scrolled off.`, hint);
}

type OutputFlags = FlagValues<typeof OUTPUT_FLAGS>;

function chosenFormats({ out, format, noPng, noSvg }: OutputFlags): artifacts.Format[] {
  const picked = format.flatMap((list) => list.split(",")).map(artifacts.parseFormat);
  const wanted = picked.length > 0 ? picked : out === "-" ? ["txt"] : artifacts.FORMATS;
  const skipped = [noPng && "png", noSvg && "svg"];
  return artifacts.FORMATS.filter((each) => wanted.includes(each) && !skipped.includes(each));
}

/** The files that `--out` stands for. */
export function captureOutputs(out: string, flags: OutputFlags): Output[] {
  return out === "-" ? [] : artifacts.artifactOutputs(out, chosenFormats(flags));
}

type Captured = artifacts.Capture &
  Pick<SettledScreen, "outputBytes"> &
  Partial<Pick<SettledScreen, "reason" | "exit" | "theme" | "region" | "scrollback">>;

/** Throws, before any program starts, if a path cannot be written or a screen of these sizes cannot be drawn. */
export function artifactOutput(flags: OutputFlags, sizes: readonly Size[], context: Context) {
  const toStdout = flags.out === "-";
  const chosen = chosenFormats(flags);
  if (toStdout && chosen.length !== 1) {
    throw badInput("usage", "--out - prints exactly one format.", "Name one with --format, or write files.");
  }
  if (toStdout && chosen[0] === "png" && (context.json || process.stdout.isTTY)) {
    throw badInput("usage", "A PNG cannot be printed to a terminal or inside JSON.", "Use --out NAME.png.");
  }
  const paths = toStdout ? undefined : artifacts.artifactPaths(flags.out, chosen);
  const formats = paths ? (Object.keys(paths) as artifacts.Format[]) : chosen;
  const look = resolveLook(flags);
  artifacts.checkRenderable(formats, sizes, look);
  for (const path of Object.values(paths ?? {})) checkWritable(path);

  async function deliver(screen: Captured, signal?: AbortSignal): Promise<void> {
    const whole = withRowsAbove(screen.frame, screen.scrollback ?? []);
    const captured = { ...screen, frame: flags.fit ? fitFrame(whole) : whole };
    const { frame, output, outputBytes, reason, exit, theme, region } = captured;
    optimizeLate();
    const sized = flags.fit ? widenedForBar(frame, look) : look;
    const themed = theme && flags.theme === undefined ? { ...sized, theme } : sized;
    const truncated = formats.includes("ansi") && !region && output.length < outputBytes;
    if (truncated) {
      context.notice(`The raw output is cut to ${output.length} of its ${outputBytes} bytes; --max-bytes keeps more.`);
    }
    const summary = {
      reason,
      exit,
      region,
      cols: frame.cols,
      rows: frame.rows,
      truncated,
      text: screenText(frame.lines),
    };
    if (paths) {
      await artifacts.writeArtifacts(paths, captured, themed, signal);
      return context.result({ ...summary, files: paths }, Object.values(paths).join("\n"));
    }
    const [format = "txt"] = formats;
    const content = await artifacts.RENDERERS[format](captured, themed);
    if (context.json) context.result({ ...summary, format, content: Buffer.from(content).toString() }, "");
    else print(1, content);
  }
  return { look, formats, deliver };
}
