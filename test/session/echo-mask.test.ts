import { expect, onTestFinished, test, vi } from "vitest";
import { EchoMask } from "../../src/session/secrets/echo-mask.ts";
import { open } from "../support/terminal.ts";

const SECRET = ["tr0ub4", "dor&3é", "Zq9"].join("");

function masked(secret, ...chunks) {
  const output = [];
  const mask = new EchoMask((chunk) => output.push(chunk));
  mask.addSecret(secret, true);
  for (const chunk of chunks) mask.write(Buffer.from(chunk));
  mask.flush();
  return Buffer.concat(output).toString();
}

test.each([
  { name: "a plain echo", output: `> ${SECRET}\r\n`, shown: `> ${"*".repeat(15)}\r\n` },
  { name: "a coloured and wrapped echo", output: `tr0\x1b[31mub4dor \r&3éZq9`, shown: "***\x1b[31m****** \r******" },
  { name: "a field redrawn for each character", output: "\rtr0u|\rtr0ub|", shown: "\r****|\r*****|" },
  { name: "a field that shows only the end", output: `<${SECRET.slice(4)}>`, shown: `<${"*".repeat(11)}>` },
  {
    name: "a row that vim wraps with a character twice",
    output: "tr00\x1b[2H 2 ub4dor&",
    shown: "***0\x1b[2H 2 *******",
  },
  { name: "rows inside a box", output: "│tr│\r\n│0ub4│", shown: "│**│\r\n│****│" },
  { name: "nothing else", output: "tr dor é 漢 \x1b[3m", shown: "tr dor é 漢 \x1b[3m" },
])("masks $name", ({ output, shown }) => {
  expect(masked(SECRET, output)).toBe(shown);
});

test("a wide character is masked with two", () => {
  expect(masked("漢a", "漢a")).toBe("***");
});

test("endless blank output after the start of a secret does not hold the screen back", () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  let shown = "";
  const mask = new EchoMask((chunk) => {
    shown += chunk;
  });
  mask.addSecret(SECRET, false);
  for (const output of ["tr", "\n", "\n", "\n"]) {
    mask.write(Buffer.from(output));
    vi.advanceTimersByTime(60);
  }
  expect(shown).toBe("tr\n\n\n");
});

test("a word that only starts like a secret is left alone, and a secret printed early is not", async () => {
  vi.stubEnv("PASSPHRASE", ["testing", "4711"].join("-"));
  const session = await open('stty -echo; read x; echo "using $PASSPHRASE"; read x; echo Welcome testuser');
  await session.send("enter", "wait:using", "secret:PASSPHRASE", "enter", "wait:Welcome");
  expect(await session.text()).toBe("using ************\nWelcome testuser\n");
});

test("the program gets the secret, and no artifact shows it", async () => {
  vi.stubEnv("PASSPHRASE", SECRET);
  const session = await open('echo ready; read x; echo "$x" | wc -c; echo "said $x"');
  await session.send("wait:ready", "secret:PASSPHRASE", "enter");
  await session.waitForExit();
  const snapshot = await session.snapshot();
  expect(snapshot.text.replace(/^ +/gm, "")).toBe(`ready\n${"*".repeat(15)}\n17\nsaid ${"*".repeat(15)}\n`);
  expect(Buffer.from(snapshot.output).includes("tr0u")).toBe(false);
});
