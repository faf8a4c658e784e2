/** Paints a search's matches over the drawn text, without touching the DOM. */

const MAX_RANGES = 2000;

/** The matches in an element's text, also those that run over several of its nodes. */
export function findRanges(element: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const pieces: { node: Node; start: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    pieces.push({ node, start: text.length });
    text += node.nodeValue;
  }
  let index = 0;
  // On the boundary between two nodes, the end of a range stays in the earlier node.
  const locate = (offset: number, isEnd: boolean): [Node, number] => {
    while ((pieces[index + 1]?.start ?? Infinity) + Number(isEnd) <= offset) index++;
    const { node, start } = pieces[index] as (typeof pieces)[number];
    return [node, offset - start];
  };
  const ranges: Range[] = [];
  for (const match of text.matchAll(new RegExp(pattern, "gi"))) {
    const range = new Range();
    range.setStart(...locate(match.index, false));
    range.setEnd(...locate(match.index + match[0].length, true));
    if (ranges.push(range) === MAX_RANGES) break;
  }
  return ranges;
}

export function paintMatches(pattern: RegExp | undefined): void {
  const rows = pattern ? [...document.querySelectorAll(".row > :first-child")] : [];
  const ranges = rows.flatMap((row) => findRanges(row, pattern as RegExp)).slice(0, 10 * MAX_RANGES);
  CSS.highlights?.set("match", new Highlight(...ranges));
}
