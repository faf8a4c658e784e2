import { checkOutputs, withOutputs } from "../outputs/rule.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import type { Frame } from "../screen/frame.ts";
import { type FrameJson, frameJson } from "../screen/frame-json.ts";
import type { Rectangle } from "../screen/image.ts";
import { screenText } from "../screen/text.ts";
import type { Theme } from "../screen/theme.ts";
import {
  type ArtifactPaths,
  artifactOutputs,
  artifactPaths,
  type Format,
  parseFormat,
  writeArtifacts,
} from "./artifacts.ts";
import type { PictureStyle } from "./look.ts";
import { type PictureOptions, resolveLook } from "./look-options.ts";
import { renderPng } from "./png.ts";
import { renderSvg } from "./svg.ts";
import { loadTheme } from "./theme-file.ts";

export type { PictureOptions };

export interface SaveOptions extends PictureOptions {
  /** Write only these. */
  formats?: Format[];
  /** Replace files that would be kept, such as a `STEM.json` that is no frame. */
  force?: boolean;
}

/** `record` is the file that the session will record to, which must not be the theme's. */
export function themeFrom(theme: string | Theme | undefined, record?: string): Theme | undefined {
  if (typeof theme !== "string") return theme;
  if (record !== undefined) checkOutputs({ outputs: [{ path: record }], inputs: [theme], force: true });
  return loadTheme(theme);
}

/** One screen, frozen. It stays valid after its session has closed. */
export class Snapshot {
  /** Of a region, only that part, as a screen of its own. */
  readonly frame: Frame;
  /** Where the region was. Undefined for the whole screen. */
  readonly region?: Rectangle;
  /** Why the screen was taken when it was. */
  readonly reason: "exited" | "idle" | "deadline";
  /** Null if the program was still running. */
  readonly exit: ExitStatus | null;
  /** The program's raw output, up to `maxBytes`. */
  readonly output: Uint8Array;
  readonly #theme: Theme;

  /** @internal */
  constructor(screen: Pick<Snapshot, "frame" | "region" | "reason" | "exit" | "output"> & { theme: Theme }) {
    this.frame = screen.frame;
    this.region = screen.region;
    this.reason = screen.reason;
    this.exit = screen.exit;
    this.output = screen.output;
    this.#theme = screen.theme;
  }

  /** The visible rows, right-trimmed, without trailing blank rows. */
  get text(): string {
    return screenText(this.frame.lines);
  }

  toJSON(): FrameJson {
    return frameJson(this.frame, this.#theme);
  }

  svg(options: PictureOptions = {}): string {
    return renderSvg(this.frame, this.#look(options));
  }

  async png(options: PictureOptions = {}): Promise<Buffer> {
    return renderPng(this.frame, this.#look(options));
  }

  /** Writes `STEM.svg`, `.png`, `.json`, `.txt` and `.ansi`, or the one file that `stem` names. Returns the paths. */
  async save(stem: string, { formats, force, ...options }: SaveOptions = {}): Promise<ArtifactPaths> {
    const wanted = formats?.map(parseFormat);
    const paths = artifactPaths(stem, wanted);
    const inputs = [options.theme, options.fontFamily, options.backdrop].filter((input) => typeof input === "string");
    await withOutputs({ outputs: artifactOutputs(stem, wanted), inputs, force }, () =>
      writeArtifacts(paths, this, this.#look(options)),
    );
    return paths;
  }

  #look(options: PictureOptions): PictureStyle {
    return resolveLook(options, this.#theme);
  }
}
