/** The data in the report and gallery pages. */

import type { ChangeKind, Side } from "../screen/diff.ts";
import type { CellRange } from "../screen/diff-masks.ts";
import type { Size } from "../screen/frame.ts";

/** One of the page's frames, by its number. */
export interface Still extends Size {
  frame: number;
}

export interface PaneMark extends CellRange {
  kind: ChangeKind | "masked" | "cursor";
}

export interface StillPanel extends Still {
  /** Absent for a screen that stands alone. */
  side?: Side;
  marks: PaneMark[];
}

export interface ReportItem {
  name: string;
  passed: boolean;
  summary?: string;
  message?: string;
  notes: string[];
  panes: StillPanel[];
}

/** A file that a page or a comparison does not cover, and why. */
export interface OmittedFile {
  path: string;
  reason: string;
}

export interface PageAbout {
  title: string;
  leftOut: OmittedFile[];
}

export interface ReportAbout extends PageAbout {
  labels: Record<Side, string>;
}

export interface GalleryItem {
  /** From the gallery's folder, without an extension. */
  path: string;
  /** The screen's text, for searching. */
  text: string;
  /** A frame, or a picture as a `data:` URL. */
  shown: Still | string;
}
