/** One Frame, as wide as its container: a canvas, under transparent text that can be selected, searched and read aloud. */

import type { ComponentChild } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Frame, Line, Size } from "../../../screen/frame.ts";
import { visibleText } from "../../../screen/text.ts";
import type { ClipHead } from "../../clip.ts";
import type { Glyphs } from "./glyphs.ts";
import { canvasPainter } from "./paint.ts";
import "./screen.css";

interface ScreenProps {
  frame: Frame;
  look: ClipHead["look"];
  /** Room for this many cells, when that is more than the frame has. */
  size?: Size;
  /** Characters that are not here are drawn in the browser's monospace font. */
  glyphs: Glyphs;
}

/** Within every browser's limits for a canvas. */
const MAX_CANVAS_PIXELS = 16_000_000;

/** In CSS pixels, at a scale of 1. */
export function naturalSize({ cols, rows }: Size, { cellWidth, cellHeight, padding }: ClipHead["look"]) {
  return { width: cols * cellWidth + 2 * padding, height: rows * cellHeight + 2 * padding };
}

/** The CSS variables that size a screen: its natural width, and its shape. */
export function sizeStyle(size: Size, look: ClipHead["look"]) {
  const { width, height } = naturalSize(size, look);
  return { "--width": `${width}px`, "--aspect": width / height };
}

/** Only ASCII is sure to be one cell wide in the browser's font, so each other character gets a box. */
function TextRow({ line, continues }: { line: Line; continues: boolean }) {
  return useMemo(() => {
    const cells = line.cells.filter((cell) => cell.width > 0);
    const end = continues ? cells.length : cells.findLastIndex((cell) => visibleText(cell).trim() !== "") + 1;
    const pieces: ComponentChild[] = [];
    for (const cell of cells.slice(0, end)) {
      const text = visibleText(cell);
      if (!/^[ -~]+$/.test(text))
        pieces.push(<span class={cell.width === 2 ? "trec-wide" : "trec-narrow"}>{text}</span>);
      else pieces.push(typeof pieces.at(-1) === "string" ? pieces.pop() + text : text);
    }
    // A wrapped row ends with no line break, so that a long line is copied whole.
    return (
      <>
        <span>{pieces}</span>
        {continues ? <wbr /> : <br />}
      </>
    );
  }, [line, continues]);
}

export function ScreenView({ frame, look, size = frame, glyphs }: ScreenProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [shown, setShown] = useState({ width: 0, density: 1 });
  const { width, height } = naturalSize(size, look);

  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const measure = () => setShown({ width: element.getBoundingClientRect().width, density: devicePixelRatio });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    addEventListener("resize", measure);
    return () => {
      observer.disconnect();
      removeEventListener("resize", measure);
    };
  }, []);

  const scale = shown.width / width;
  const pixelRatio = Math.min(scale * shown.density, Math.sqrt(MAX_CANVAS_PIXELS / (width * height)));
  const paint = useMemo(() => {
    const pixels = { ...look, pixelRatio, hideCursor: false };
    return canvas.current && pixelRatio > 0 ? canvasPainter(canvas.current, size, pixels, glyphs) : undefined;
  }, [pixelRatio, width, height, look, glyphs]);
  useLayoutEffect(() => paint?.(frame), [paint, frame]);

  const text = {
    width: `${size.cols * look.cellWidth}px`,
    transform: `scale(${scale}) translate(${look.padding}px, ${look.padding}px)`,
    "--cell-width": `${look.cellWidth}px`,
    "--cell-height": `${look.cellHeight}px`,
  };
  return (
    <div class="trec-screen" style={{ aspectRatio: `${width} / ${height}` }}>
      <canvas ref={canvas} />
      <div class="trec-text" style={text}>
        {frame.lines.map((line, y) => (
          <TextRow key={y} line={line} continues={frame.lines[y + 1]?.wrapped === true} />
        ))}
      </div>
    </div>
  );
}
