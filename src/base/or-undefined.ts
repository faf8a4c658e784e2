/** What `action` returns, or undefined if it throws. For work whose failure needs no report. */
export function orUndefined<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
