import { spawn } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { hasWaitingReader } from "../../src/pty/waiting-reader.ts";

test.skipIf(process.platform !== "linux")("a child that ends while it is examined is no reader", () => {
  const shell = spawn("sh", ["-c", "while :; do /bin/true; done"]);
  onTestFinished(() => void shell.kill());
  const answers = Array.from({ length: 5000 }, () => hasWaitingReader(shell.pid, "/dev/null"));
  // One that is caught in the middle of starting or ending may be out of reach, but that is very rare.
  expect(answers.filter((answer) => answer !== false).length).toBeLessThan(25);
});
