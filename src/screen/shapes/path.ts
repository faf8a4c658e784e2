/** Filled outlines, the common form of font glyphs and drawn shapes. y grows downwards; the fill rule is non-zero. */

/** Control points, then the end point, as x and y pairs: 2 numbers for a line, 4 for a quadratic curve, 6 for a cubic. */
export type Segment = readonly number[];
/** A closed loop. Its first segment is the point where it starts. */
export type Contour = readonly Segment[];
export type Path = readonly Contour[];

export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The rectangle around all the areas. */
export function enclose(areas: readonly Bounds[]): Bounds {
  const edges = (side: keyof Bounds) => areas.map((area) => area[side]);
  const [left, top] = [Math.min(...edges("left")), Math.min(...edges("top"))];
  return { left, top, right: Math.max(...edges("right")), bottom: Math.max(...edges("bottom")) };
}

/** Clockwise, as every shape here is, so that shapes add up where they overlap. */
export function rectangle(left: number, top: number, right: number, bottom: number): Contour {
  return polygon(left, top, right, top, right, bottom, left, bottom);
}

export function polygon(...points: number[]): Contour {
  return Array.from({ length: points.length / 2 }, (_, i) => points.slice(2 * i, 2 * i + 2));
}

/** How far along its tangents a cubic curve's control points lie when it stands for a quarter of an ellipse. */
const KAPPA = 0.5523;

/** A quarter ellipse from one point to another. Its tangents meet at `corner`. */
export function quarter([x0, y0]: Point, [cornerX, cornerY]: Point, [x1, y1]: Point): Segment {
  const toward = (from: number, to: number) => from + (to - from) * KAPPA;
  return [toward(x0, cornerX), toward(y0, cornerY), toward(x1, cornerX), toward(y1, cornerY), x1, y1];
}

export type Point = readonly [x: number, y: number];

export function circle(left: number, top: number, diameter: number): Contour {
  const [x, y, right, bottom] = [left + diameter / 2, top + diameter / 2, left + diameter, top + diameter];
  return [
    [x, top],
    quarter([x, top], [right, top], [right, y]),
    quarter([right, y], [right, bottom], [x, bottom]),
    quarter([x, bottom], [left, bottom], [left, y]),
    quarter([left, y], [left, top], [x, top]),
  ];
}

/** A straight stroke whose ends are cut level, so that it meets the next row's. It must not be horizontal. */
export function slantedStroke([topX, top]: Point, [bottomX, bottom]: Point, thickness: number): Contour {
  const half = (thickness * Math.hypot(bottomX - topX, bottom - top)) / (bottom - top) / 2;
  return polygon(topX - half, top, topX + half, top, bottomX + half, bottom, bottomX - half, bottom);
}

/** `x' = a x + c y + e` and `y' = b x + d y + f`, as in SVG. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export function transform(path: Path, [a, b, c, d, e, f]: Matrix): Path {
  const move = (segment: Segment) => {
    const moved = [];
    for (let i = 0; i < segment.length; i += 2) {
      const x = segment[i] as number;
      const y = segment[i + 1] as number;
      moved.push(a * x + c * y + e, b * x + d * y + f);
    }
    return moved;
  };
  return path.map((contour) => contour.map(move));
}

/** A box around the path, control points included. For an empty path, `left` is Infinity and `right` is -Infinity. */
export function boundsOf(path: Path): Bounds {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const contour of path) {
    for (const segment of contour) {
      for (let i = 0; i < segment.length; i += 2) {
        const x = segment[i] as number;
        const y = segment[i + 1] as number;
        if (x < bounds.left) bounds.left = x;
        if (x > bounds.right) bounds.right = x;
        if (y < bounds.top) bounds.top = y;
        if (y > bounds.bottom) bounds.bottom = y;
      }
    }
  }
  return bounds;
}
