/** Runs `work` on each item, `count` at a time. An error is passed on only once all the work has ended and cleaned up. */
export async function inParallel<T>(
  items: readonly T[],
  count: number,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  const worker = async () => {
    for (const item of queue) await work(item);
  };
  const results = await Promise.allSettled(Array.from({ length: Math.min(count, items.length) }, worker));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}
