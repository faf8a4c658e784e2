/** iTerm2's inline images (OSC 1337), in one piece or in parts. A file that is not inline is a download, and is dropped. */

import { CELL_PIXELS } from "../../input/modes.ts";
import type { Rectangle } from "../../screen/image.ts";
import { stamp } from "./cell-layer.ts";
import { type FileHeader, fileHeader } from "./file-header.ts";
import { cellsOf, fitted, rowsScrolling, wholeOf } from "./geometry.ts";
import { MAX_ITERM_ROWS } from "./limits.ts";
import { imageOfFile } from "./make-image.ts";
import type { ImageHost } from "./store.ts";
import { collectString, splitHead, Transfer } from "./transfer.ts";

type FileArguments = Map<string, string>;

/** The size of the placeholder for a file whose header cannot be read. */
const UNKNOWN: FileHeader = { type: "application/octet-stream", width: 144, height: 108 };

function parseArguments(text: string): FileArguments {
  return new Map(text.split(";").map((pair) => pair.split("=", 2) as [string, string]));
}

/** Converts a length in cells, `px` or `%` of the screen to pixels. `auto` gives Infinity. */
function pixelsOf(text: string | undefined, cell: number, cells: number): number {
  const [, number, unit] = /^(\d{1,6}(?:\.\d*)?)(px|%)?$/.exec(text ?? "") ?? [];
  return Math.ceil(Number(number) * (unit === "px" ? 1 : unit === "%" ? (cell * cells) / 100 : cell)) || Infinity;
}

function show({ emulator, store }: ImageHost, given: FileArguments, transfer: Transfer): void {
  if (given.get("inline") !== "1") return;
  const file = transfer.decodeBase64();
  if (file.length === 0) return;
  const header = fileHeader(file) ?? UNKNOWN;
  const image = imageOfFile(file, transfer.isCut ? { ...header, type: UNKNOWN.type } : header);
  const source = wholeOf(image);
  const { size, cursor } = emulator;
  const width = pixelsOf(given.get("width"), CELL_PIXELS.width, size.cols);
  const height = pixelsOf(given.get("height"), CELL_PIXELS.height, size.rows);
  const hasBox = width + height < Infinity;
  const natural = Math.min(width, height) === Infinity ? source : fitted(source, width, height);
  const asked = hasBox ? wholeOf({ width, height }) : natural;

  // An image that is too large for the rest of the row is shrunk, keeping its aspect ratio.
  const left = cursor.x;
  const [across, down] = [(size.cols - left) * CELL_PIXELS.width, MAX_ITERM_ROWS * CELL_PIXELS.height];
  const box: Rectangle = asked.width > across || asked.height > down ? fitted(asked, across, down) : asked;
  const target = hasBox && given.get("preserveAspectRatio") !== "0" ? fitted(source, box.width, box.height) : box;

  const { cols, rows } = cellsOf(box);
  const stays = given.get("doNotMoveCursor") === "1";
  const lines = stays ? emulator.screenRows().slice(cursor.y, cursor.y + rows) : rowsScrolling(emulator, rows);
  stamp(emulator, { stored: store.add(image), source, target, z: 0 }, left, lines);
  if (!stays) emulator.moveToColumn(left + cols);
}

export function acceptIterm(host: ImageHost): void {
  let parts: { given: FileArguments; transfer: Transfer } | undefined;
  const take = ({ bytes, isCut }: Transfer) => {
    const [command, rest] = splitHead(bytes, "=");
    if (command === "ReportCellSize") {
      host.reply(`\x1b]1337;ReportCellSize=${CELL_PIXELS.height}.0;${CELL_PIXELS.width}.0;1.0\x1b\\`);
      return true;
    }
    if (command === "File" || command === "MultipartFile" || command === "FilePart") {
      const [head, body] = command === "FilePart" ? ["", rest] : splitHead(rest, ":");
      if (command !== "FilePart") parts = { given: parseArguments(head), transfer: new Transfer() };
      parts?.transfer.add(body);
      if (parts && isCut) parts.transfer.isCut = true;
      if (command !== "File") return true;
    } else if (command !== "FileEnd") return false;
    if (parts) show(host, parts.given, parts.transfer);
    parts = undefined;
    return true;
  };
  host.emulator.onOsc(1337, collectString(take));
  host.emulator.onReset(() => {
    parts = undefined;
  });
}
