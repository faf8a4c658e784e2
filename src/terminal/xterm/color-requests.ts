/** Passes on OSC 4, 10, 11 and 12, with two things that xterm.js lacks: colour names, and how the request ended. */

import { hexOfColorName } from "../color-names.ts";
import { type ColorRequest, type Core, ParserState } from "./internals.ts";

const BEL = 0x07;

/** `terminator` is BEL or ST. A reply must end as its query did. */
export type ColorListener = (requests: ColorRequest[], terminator: string) => void;

const withoutNames = (text: string) =>
  text.replace(/(?<=^|;)[a-z][a-z\d ]{2,24}(?=;|$)/gi, (name) => hexOfColorName(name) ?? name);

export function onColorRequests({ _inputHandler: handler }: Core, listener: ColorListener): void {
  const parser = handler._parser;
  let isEndingWithBell = false;
  // The parser does not tell which byte ended an OSC. So BEL is made to act there as it does in text, and ends it here.
  const table = parser._transitions.table.slice();
  table[(ParserState.oscString << 8) | BEL] = table[(ParserState.ground << 8) | BEL] as number;
  parser._transitions = { table };
  handler.bell = () => {
    if (parser.currentState !== ParserState.oscString) return true;
    isEndingWithBell = true;
    parser._oscParser.end(true);
    isEndingWithBell = false;
    return true;
  };

  const indexed = handler.setOrReportIndexedColor.bind(handler);
  const special = handler._setOrReportSpecialColor.bind(handler);
  handler.setOrReportIndexedColor = (text) => indexed(withoutNames(text));
  handler._setOrReportSpecialColor = (text, offset) => special(withoutNames(text), offset);
  handler.onColor((requests) => listener(requests, isEndingWithBell ? "\x07" : "\x1b\\"));
}
