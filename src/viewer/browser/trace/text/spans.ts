/** Text as a flat list of styled runs, which colour codes, syntax and changed words all reduce to. */

export interface Span {
  text: string;
  class?: string;
  style?: Record<string, string>;
}

export function splitLines(spans: Span[]): Span[][] {
  const lines: Span[][] = [[]];
  for (const span of spans) {
    span.text.split("\n").forEach((text, i) => {
      if (i > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ ...span, text });
    });
  }
  return lines;
}

/** Adds the class `name` from `start` up to `end`. */
export function markRange(spans: Span[], start: number, end: number, name: string): Span[] {
  let offset = 0;
  return spans.flatMap((span) => {
    const [from, to] = [Math.max(0, start - offset), Math.max(0, end - offset)];
    offset += span.text.length;
    return [
      { ...span, text: span.text.slice(0, from) },
      { ...span, text: span.text.slice(from, to), class: `${span.class ?? ""} ${name}` },
      { ...span, text: span.text.slice(to) },
    ].filter(({ text }) => text);
  });
}
