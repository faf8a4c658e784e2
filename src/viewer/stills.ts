/** Writes a page of still frames, which browser/stills/ draws. They are stored as a clip, with frame N at N ms. */

import { DEFAULT_LOOK } from "../render/look.ts";
import type { Frame } from "../screen/frame.ts";
import { DEFAULT_THEME, type Theme, withOverrides } from "../screen/theme.ts";
import type { ClipPart } from "./clip.ts";
import { ClipWriter, clipHead } from "./clip-writer.ts";
import { PAGE_END, type PageOptions, pageData, pageStart } from "./page.ts";
import type { Still } from "./stills-data.ts";

export class StillsPage {
  readonly #clip = new ClipWriter(DEFAULT_LOOK);
  readonly #write: (html: string) => void;
  #count = 0;

  constructor(options: PageOptions, write: (html: string) => void) {
    this.#write = write;
    write(pageStart(options));
  }

  add(frame: Frame, theme: Theme = DEFAULT_THEME): Still {
    const own = withOverrides(theme, frame.colors);
    const colors = theme === DEFAULT_THEME ? frame.colors : { ...own, palette: { ...own.palette } };
    this.#putPart(this.#clip.add({ timeMs: this.#count, frame: { ...frame, colors } }));
    return { frame: this.#count++, cols: frame.cols, rows: frame.rows };
  }

  addItem(item: unknown): void {
    this.#write(pageData({ item }));
  }

  /** `about` comes last, so that the page can detect a truncated file. */
  end(about: unknown): void {
    this.#putPart(this.#clip.flush());
    const head = clipHead({ size: { cols: 0, rows: 0 }, durationMs: this.#count, markers: [] }, DEFAULT_LOOK);
    this.#write(pageData({ head, about }) + PAGE_END);
  }

  #putPart(part: ClipPart | undefined): void {
    if (part) this.#write(pageData({ part }));
  }
}
