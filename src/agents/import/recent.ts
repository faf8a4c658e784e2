/** A map that forgets its oldest entries, which keeps a parser's memory flat. Plain data, so a cursor can be cloned. */

export interface Recent<V> {
  /** At least this many of the latest entries are kept, and at most twice as many. */
  readonly capacity: number;
  newer: Map<string, V>;
  older: Map<string, V>;
}

export function newRecent<V>(capacity: number): Recent<V> {
  return { capacity, newer: new Map(), older: new Map() };
}

export function recall<V>(recent: Recent<V>, key: string): V | undefined {
  return recent.newer.get(key) ?? recent.older.get(key);
}

export function remember<V>(recent: Recent<V>, key: string, value: V): void {
  if (recent.newer.size >= recent.capacity) {
    recent.older = recent.newer;
    recent.newer = new Map();
  }
  recent.newer.set(key, value);
}
