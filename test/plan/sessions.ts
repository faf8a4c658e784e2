import type { RecordingEvent } from "../../src/recording/events.ts";
import { input, output } from "../support/recordings.ts";

/** A line is `> keys`, `+ typed and echoed`, `< output`, or a pause in milliseconds. */
export function session(lines: (string | number)[]): RecordingEvent[] {
  let timeMs = 0;
  const events = lines.flatMap((line) => {
    if (typeof line === "number") timeMs += line;
    else if (line[0] === "<") return [output(++timeMs, line.slice(2))];
    else if (line[0] === ">") return [input(++timeMs, line.slice(2))];
    else {
      return [...line.slice(2)].flatMap((character) => {
        timeMs += 150;
        return [input(timeMs, character), output(++timeMs, character)];
      });
    }
    return [];
  });
  return [...events, { timeMs: timeMs + 1, kind: "exit", status: 0 }];
}
