import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { openRecording } from "../../src/recording/open.ts";
import { run } from "../support/cli.ts";
import { scratch } from "../support/isolate.ts";
import { lacks } from "../support/programs.ts";
import { EDIT_SESSION, recordEditSession, trecInTerminal } from "../support/recorded-session.ts";
import { buildScript, TESTED } from "./scripts.ts";

describe.skipIf(lacks(...EDIT_SESSION.programs))("a recorded edit", () => {
  const env = { SHELL: "/bin/bash", TREC_SECRET_1: EDIT_SESSION.password };
  let recording = "";
  beforeAll(async () => {
    recording = await recordEditSession();
  });

  const cases = TESTED.flatMap((language) => ["merge", "interval", "recorded"].map((mode) => ({ language, mode })));
  test.concurrent.for(cases)("is repeated in $language with $mode timing", async ({ language, mode }, { expect }) => {
    const flags = ["--timing-mode", mode, "--interval-ms", "350", "--record-file", "rerun.trec"];
    const cwd = scratch();
    const command = await buildScript(language, recording, ...flags, "--include-output-comments");
    const { status, stdout, stderr } = await run(command, { cwd, env });

    expect({ status, stderr }).toEqual({ status: EDIT_SESSION.status, stderr: "" });
    for (const [name, text] of Object.entries(EDIT_SESSION.files)) {
      expect(readFileSync(join(cwd, name), "utf8")).toBe(text);
    }
    expect(stdout).toContain("30 100");
    expect(stdout + readFileSync(join(cwd, "rerun.trec"), "latin1")).not.toContain(EDIT_SESSION.password);
    expect(openRecording(join(cwd, "rerun.trec")).header).toMatchObject({ shell: true, clean: true, envNames: [] });
  });

  // vim throws away what was typed after `:wq`, so the commands that follow are on the line that starts it.
  test("is repeated with no sleeps, if it tolerates type-ahead", async () => {
    const user = await trecInTerminal(["record", "--clean"]);
    const line = "vim -u NONE -N -n -i NONE a.txt; read -s -p Pass''word: p; echo $p | wc -c >> a.txt; exit 7";
    await user.send("wait:$ ", `text:${line}`, "enter", "wait:[New]", "text:ione", "enter", "text:two", "escape");
    await user.send("text::wq", "enter", "wait:Password:", `text:${EDIT_SESSION.password}`, "enter");
    expect(await user.exited()).toBe(7);

    for (const language of TESTED) {
      const cwd = scratch();
      const command = await buildScript(language, join(user.cwd, "session.trec"), "--no-timing");
      expect(await run(command, { cwd, env }), language).toMatchObject({ status: 7, stderr: "" });
      expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("one\ntwo\n17\n");
    }
  });
});
