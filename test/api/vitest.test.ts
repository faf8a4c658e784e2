import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { project } from "./vitest-project.ts";

describe("the matchers", () => {
  let results: Record<string, string>;
  let cwd: string;
  beforeAll(async () => {
    const made = project(String.raw`
      test("retries", async () => {
        const s = await sh("stty -echo; printf 'Save it'; read a; printf '\\r\\033[1;31mSave\\033[0m \\033[1;31mit'; read a; printf '\\033[2J\\033[3;5H'; read a; exit 3");
        await expect(s).toShowText(/Save \w+/);
        await expect(s).not.toHaveStyle("Save", { bold: true });
        const styled = expect(s).toHaveStyle("Save it", { bold: true, foreground: "red", underline: false });
        await s.send("enter");
        await styled;
        await expect(s).toHaveStyle({ x: 0, y: 0 }, { foreground: "#FF7B72", background: "default" });
        await s.send("enter");
        await expect(s).not.toShowText("Save");
        await expect(s).toHaveCursor({ x: 4, y: 2, visible: true });
        await expect(s).not.toHaveCursor({ y: 0 });
        await s.send("enter");
        await expect(s).not.toExitWith(0);
        await expect(s).toExitWith(3);
      });
      test("signal", async () => {
        const s = await sh("kill -TERM $$");
        await expect(s).toExitWith("SIGTERM");
        await expect(s).toExitWith(143);
      });
      test("another session", async () => {
        const s = await (await import("trec")).launch(["printf", "\\033[3mhi"]);
        await expect(s).toHaveStyle("hi", { italic: true });
        await s.close();
      });
      test("the user's shell", async () => {
        process.env.SHELL = "/bin/bash";
        for (const s of [await launch(), await launch({ cols: 50 })]) {
          expect(await s.exec("echo $0; (exit 3)")).toMatchObject({ output: expect.stringMatching(/bash\n$/), exit: 3 });
        }
      });
      test("left running", async () => writeFileSync("pid", String((await (await sh("exec cat")).status()).pid)));
      test("was closed", async () => {
        const pid = Number((await import("node:fs")).readFileSync("pid"));
        expect(() => process.kill(pid, 0)).toThrow("ESRCH");
      });
      test("text", async () => expect(await sh("echo hello")).toShowText("bye"));
      test("not text", async () => {
        const s = await sh("echo hello; cat");
        await expect(s).toShowText("hello");
        await expect(s).not.toShowText("hello", soon);
      });
      test("style", async () => expect(await sh("printf '\\033[32mok'")).toHaveStyle("ok", { foreground: "red" }));
      test("absent style", async () => expect(await sh("true")).not.toHaveStyle("ok", { bold: true }));
      test("misspelt", async () => expect(await sh("true")).not.toHaveStyle("ok", { blod: true }));
      test("cursor", async () => expect(await sh("printf ab")).toHaveCursor({ x: 9 }));
      test("running", async () => expect(await sh("cat")).not.toExitWith(1, soon));
      test("short test", { timeout: 3000 }, async () => expect(await sh("cat")).toShowText("never"));
      test("other failure", async () => {
        await expect(await sh("echo seen; cat")).toShowText("seen");
        expect(1).toBe(2);
      });
      test.concurrent("with context", async (context) => context.expect(await sh("echo x", { context })).toShowText("x"));
      test.concurrent("without context", () => sh("true"));
    `);
    cwd = made.cwd;
    results = await made.vitest();
  });

  const passing = ["retries", "signal", "another session", "the user's shell", "was closed", "with context"];
  test.each(passing)("pass: %s", (name) => {
    expect(results[name]).toBe("passed");
  });

  test.each([
    ["text", 'Expected the screen to show "bye".\nThe program exited with code 0.\n│ hello\n'],
    ["text", "The screen is saved as trec-artifacts/a.test.js/text/screen.{png,svg,json,txt,ansi}"],
    ["not text", 'Expected the screen not to show "hello".\nWaited 50 ms.\n│ hello'],
    ["style", "to have the style { foreground: 'red' }.\nIt is green."],
    ["absent style", "It is not on the screen."],
    ["misspelt", 'Did you mean "bold"?'],
    ["cursor", "It is at 2,0."],
    ["running", "It is still running."],
    ["short test", 'Expected the screen to show "never".'],
    ["without context", "A concurrent test must give its context"],
  ])("fail: %s", (name, message) => {
    expect(results[name]).toContain(message);
  });

  test("save the artifacts for any failure, and none for a pass", () => {
    const folder = join(cwd, "trec-artifacts/a.test.js");
    expect(readdirSync(join(folder, "text"))).toEqual([
      "recording.html",
      "recording.trec",
      ...["ansi", "json", "png", "svg", "txt"].map((e) => `screen.${e}`),
    ]);
    expect(readFileSync(join(folder, "other-failure/screen.txt"), "utf8")).toBe("seen\n");
    expect(existsSync(join(folder, "retries"))).toBe(false);
  });
});

test("a screen snapshot is written, kept, failed and updated as vitest's own are", async () => {
  const { cwd, vitest } = project(String.raw`
    test("the list", async () => {
      const s = await sh("printf '\\033[%smPASS\\033[0m in %sms ok\\n$ ' $COLOR $TOOK");
      await expect(s).toMatchScreen({ masks: [/\d+ms/] });
      await expect(await sh("echo other")).not.toMatchScreen("the list");
    });
  `);
  const stored = () => readFileSync(join(cwd, "__screens__/a.test.js/the-list.txt"), "utf8");
  const file = (color) => `30x4, cursor end+1\n|PASS in {{masked}} ok\n aaaa    ??????????\n|$\n\na  ${color}\n`;
  expect((await vitest([], { CI: "1", COLOR: "32", TOOK: "5" }))["the list"]).toContain("There is no snapshot");
  await vitest([], { COLOR: "32", TOOK: "5" });
  expect(stored()).toBe(file("green"));
  expect(await vitest([], { COLOR: "32", TOOK: "1234" })).toEqual({ "the list": "passed" });
  expect((await vitest([], { COLOR: "31", TOOK: "5" }))["the list"]).toContain("The screen does not match");
  expect(stored()).toBe(file("green"));
  expect(await vitest(["-u"], { COLOR: "31", TOOK: "5" })).toEqual({ "the list": "passed" });
  expect(stored()).toBe(file("red"));
});

test("the matchers take a region, and a failure saves the whole screen", async () => {
  const { cwd, vitest } = project(String.raw`
    const BOXES = "printf '┌─A──┬─B──┐\\n│go  │\\033[1mgo\\033[m 1│ %s\\n└────┴────┘\\033[2;8H' $$; cat";
    test("passes", async () => {
      const s = await sh(BOXES);
      await expect(s.pane("B")).toShowText("go 1");
      await expect(s.pane("A")).not.toShowText("1");
      await expect(s.pane("A")).not.toHaveStyle("go", { bold: true });
      await expect(s).toHaveStyle("go", { bold: true }, { nth: 1 });
      await expect(s).not.toHaveStyle("go", { bold: true }, { nth: 0 });
      await expect(s.within(6, 1, 4, 1)).toHaveStyle({ x: 6, y: 1 }, { bold: true });
      await expect(s.pane("B")).toHaveCursor({ x: 7, y: 1 });
      await expect(s.pane("B")).toMatchScreen("b");
    });
    test("misspelt", async () => {
      const s = await sh(BOXES);
      await expect(s).toShowText("┘");
      await expect(s.pane("C")).not.toShowText("error", soon);
    });
  `);
  for (const results of [await vitest(), await vitest([], { CI: "true" })]) {
    expect(results).toEqual({ passes: "passed", misspelt: expect.stringContaining('The panes are "A" at 1,1,4,1') });
  }
  const read = (path: string) => readFileSync(join(cwd, path), "utf8");
  expect(read("__screens__/a.test.js/b.txt")).toBe("4x1, cursor 1,0\n|go 1\n aa\n\na  bold\n");
  expect(read("trec-artifacts/a.test.js/misspelt/screen.txt")).toContain("┌─A──┬─B──┐");
});
