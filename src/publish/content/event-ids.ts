/** What an event's id says about the file that it came from, and merging by id. */

import { FILE_PREFIX } from "../../trace/order.ts";

/** The id prefix of the events of the session's own transcript. */
export const MAIN_PREFIX = "";

export const isTerminalId = (id: string) => id.startsWith("t.");

/**
 * A new id for an event whose file was deleted and begun again, because the new file's events take the old ids.
 * It sorts before those. `lastTime` is the time of the old file's last event.
 */
export const supersededId = (id: string, lastTime: string) => id.replace(FILE_PREFIX, `$1${Date.parse(lastTime)}.`);

/** Undoes `supersededId`. */
export const originalId = (id: string) => id.replace(FILE_PREFIX, "$1");

/** Walks two lists that are sorted by id, and gives the item that each has for every id. */
export function* pairById<A extends { id: string }, B extends { id: string }>(
  first: Iterable<A>,
  second: Iterable<B>,
): Generator<[A, B | undefined] | [undefined, B]> {
  const others = second[Symbol.iterator]();
  try {
    let other = others.next();
    for (const item of first) {
      for (; !other.done && other.value.id < item.id; other = others.next()) yield [undefined, other.value];
      const isPaired = !other.done && other.value.id === item.id;
      yield [item, isPaired ? other.value : undefined];
      if (isPaired) other = others.next();
    }
    for (; !other.done; other = others.next()) yield [undefined, other.value];
  } finally {
    others.return?.();
  }
}

/** Joins two lists that are sorted by id. Where both have an id, the first's item is taken. */
export function* mergeById<T extends { id: string }>(first: Iterable<T>, second: Iterable<T>): Generator<T> {
  for (const [item, other] of pairById(first, second)) yield (item ?? other) as T;
}
