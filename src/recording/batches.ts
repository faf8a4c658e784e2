const BATCH_LENGTH = 64 * 1024;

/** Joins small pieces of text, so that writing them takes few calls. If `pieces` throws, its text so far is yielded first. */
export function* inBatches(pieces: Iterable<string>): Generator<string> {
  let batch = "";
  try {
    for (const piece of pieces) {
      batch += piece;
      if (batch.length < BATCH_LENGTH) continue;
      yield batch;
      batch = "";
    }
  } catch (error) {
    yield batch;
    throw error;
  }
  yield batch;
}
