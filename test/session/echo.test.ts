import fc from "fast-check";
import { expect, test } from "vitest";
import { echoOf } from "../../src/session/steps/echo.ts";
import { emulate } from "../support/terminal.ts";

const echo = (typed: string, before: string, output: string) =>
  echoOf(typed, emulate(before).frame, emulate(before + output).frame);

test.each([
  { typed: "hello", before: "> ", output: "hello", is: "whole" },
  { typed: "hello", before: "> ", output: "hel", is: "part" },
  { typed: "hello", before: "> hello", output: "", is: "none" },
  { typed: "hello", before: "> ", output: "\x1b7\r\nhello\x1b8", is: "none" },
  { typed: "hello", before: "> ", output: "*****", is: "other" },
  { typed: "ihello", before: "", output: "hello", is: "whole" },
  { typed: "go go", before: "│ ", output: "go │\r\n│ go", is: "whole" },
  { typed: "e\u0301", before: "> ", output: "é", is: "whole" },
  { typed: "hello", before: "\x1b[?25l> ", output: "hello\r\nhelp", is: "whole" },
  { typed: "hello", before: "\x1b[?25l⠋ hello", output: "\r⠙", is: "none" },
  { typed: "", before: "> ", output: "***", is: "other" },
])("$typed, after $before and then $output, shows as $is", ({ typed, before, output, is }) => {
  expect(echo(typed, before, output)).toBe(is);
});

test("only all of a text is its whole echo, however it repeats or wraps", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "b"), minLength: 1, maxLength: 40, size: "max" });
  fc.assert(
    fc.property(texts, fc.nat(), (text, cut) => {
      expect(echo(text, "> ", text)).toBe("whole");
      expect(["none", "part"]).toContain(echo(text, "> ", text.slice(0, cut % text.length)));
    }),
  );
});
