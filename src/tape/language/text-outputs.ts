/** `.txt` outputs hold the screen after each command. As in VHS, that includes most commands that only set the tape up. */

import type { Tape } from "./tape.ts";

export const TEXT_EXTENSIONS = [".txt", ".ascii", ".test"];

const hasTextOutput = ({ outputs }: Tape) =>
  outputs.some((path) => TEXT_EXTENSIONS.some((extension) => path.toLowerCase().endsWith(extension)));

/** VHS runs these at the top of a tape, up to the first command of another kind. */
const OPENING_COMMAND = /^(?:set|output|require)\b/i;
const WRITES_IN_OPENING = /^(?!set\s+shell\b)/i;
const WRITES_LATER = /^(?:output|env|copy|set\s+typingspeed)\b/i;

/** Gives a function to call with each command as it is written, once it has been read into `tape`. */
export function setUpScreenNoter(tape: Tape): (source: string) => void {
  let isOpening = true;
  return (source) => {
    if (/^(?:source|setup|start)\b/i.test(source)) return;
    isOpening &&= OPENING_COMMAND.test(source);
    if (hasTextOutput(tape) && (isOpening ? WRITES_IN_OPENING : WRITES_LATER).test(source))
      tape.setUpScreens.set(tape.commands.length, (tape.setUpScreens.get(tape.commands.length) ?? 0) + 1);
  };
}
