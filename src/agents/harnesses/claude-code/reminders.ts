/** Removes the `<system-reminder>` blocks that Claude Code adds to what the model reads. */

const OPEN = "<system-reminder>";
const CLOSE = "</system-reminder>";
/** A block's opening tag starts a line or ends one, and its closing tag ends one. Other tags are ordinary text. */
const MARKS = /^<system-reminder>|<system-reminder>(?=\r?\n)|<\/system-reminder>(?=[ \t]*$)|^```/gm;

/** The text without each block and the blank lines that set it off. An unmatched tag is kept. */
export function withoutReminders(text: string): string {
  if (!text.includes(CLOSE)) return text;
  const pieces: string[] = [];
  let copied = 0;
  // Two blocks with nothing between them are read as one.
  const joined = text.replaceAll(CLOSE + OPEN, " ".repeat(CLOSE.length + OPEN.length));
  for (const [start, end] of reminders(joined)) {
    pieces.push(text.slice(copied, start));
    copied = end;
  }
  if (copied === 0) return text;
  pieces.push(text.slice(copied));
  const last = pieces.length - 1;
  const trimmed = pieces.map((piece, i) => (i > 0 ? piece.replace(/^[ \t]*[\r\n]+/, "") : piece));
  return trimmed
    .map((piece, i) => (i < last ? piece.trimEnd() : piece))
    .filter((piece) => piece.trim() !== "")
    .join("\n");
}

function reminders(text: string): [start: number, end: number][] {
  const found: [number, number][] = [];
  const textEnd = text.trimEnd().length;
  let open: { at: number; isQuoted: boolean } | undefined;
  let isFenced = false;
  for (const { 0: mark, index } of text.matchAll(MARKS)) {
    const startsLine = index === 0 || text[index - 1] === "\n";
    if (mark === OPEN) {
      // A block may quote a file that has the tag at the end of a line.
      if (startsLine || !open || open.isQuoted) open = { at: index, isQuoted: isFenced || !startsLine };
    } else if (mark !== CLOSE) {
      if (!open || open.isQuoted) isFenced = !isFenced;
    } else {
      const end = index + CLOSE.length;
      const previous = found.at(-1);
      // In a code fence or after other words, a block counts as a reminder only if it ends the text.
      if (open && (!open.isQuoted || (startsLine && end === textEnd))) found.push([open.at, end]);
      // The previous block contained a closing tag as text, and really ends here.
      else if (previous && startsLine && end === textEnd) previous[1] = end;
      open = undefined;
    }
  }
  return found;
}
