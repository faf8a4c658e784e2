/** The pictures, page and JSON that `trec diff --out` writes. */

import { diffPicture, type Panel } from "../render/diff-picture.ts";
import { MAX_PIXELS, pictureSize } from "../render/geometry.ts";
import { DEFAULT_LOOK } from "../render/look.ts";
import { renderPng } from "../render/png.ts";
import { renderSvg } from "../render/svg.ts";
import type { Compared } from "../viewer/compare-files.ts";
import { reportHtml } from "../viewer/report-html.ts";
import {
  comparedJson,
  type DiffFormat,
  type DiffPaths,
  differing,
  isSame,
  type Labels,
  SIDE_OF,
  verdict,
} from "./diff-output.ts";

function picture(compared: Compared, labels: Labels) {
  const shown = isSame(compared) ? compared.files.slice(0, 1) : differing(compared);
  const panels = shown.map((file): Panel => {
    const caption = `${compared.areFolders ? `${file.name}: ` : ""}${verdict(file, labels)}`;
    return "diff" in file ? { caption, diff: file.diff } : { caption, frame: file.frame, side: SIDE_OF[file.status] };
  });
  return diffPicture(panels, labels);
}

const WRITERS = {
  png(compared, labels) {
    const frame = picture(compared, labels);
    const { width, height } = pictureSize(frame, { ...DEFAULT_LOOK, pixelRatio: 1 });
    const pixelRatio = [2, 1].find((ratio) => width * height * ratio ** 2 <= MAX_PIXELS) ?? 0.5;
    return renderPng(frame, { ...DEFAULT_LOOK, pixelRatio });
  },
  svg: (compared, labels) => renderSvg(picture(compared, labels), DEFAULT_LOOK),
  html({ files, leftOut }, labels) {
    const comparisons = files.map((file) => ({
      name: file.name,
      passed: file.status === "same",
      ...("diff" in file
        ? { diff: file.diff }
        : { message: verdict(file, labels), screen: { frame: file.frame, side: SIDE_OF[file.status] } }),
    }));
    const title = `${labels.expected} → ${labels.actual}`;
    return reportHtml(comparisons, { title, labels, leftOut });
  },
  json: (compared) => `${JSON.stringify(comparedJson(compared), null, 2)}\n`,
} satisfies Record<DiffFormat, (compared: Compared, labels: Labels) => string | Promise<Uint8Array>>;

export function comparedFiles(paths: DiffPaths, compared: Compared, labels: Labels) {
  const wanted = Object.entries(paths) as [DiffFormat, string][];
  return Promise.all(wanted.map(async ([format, path]) => ({ path, data: await WRITERS[format](compared, labels) })));
}
