import { badInput, type TrecError } from "../../base/errors.ts";
import { printable } from "../../base/printable.ts";
import { shellPath } from "../../base/shell-word.ts";
import { shellStatus } from "../../pty/exit-status.ts";
import { record } from "../../session/record/record.ts";
import { isTapePath, tapeOutput } from "../../tape/language/tape.ts";
import { fixtureOf } from "../../tape/run/fixture.ts";
import { OUTPUT_FILE } from "../common-flags.ts";
import { print } from "../context.ts";
import { defineWritingCommand } from "../writing-command.ts";

export default defineWritingCommand({
  group: "Recordings",
  summary: "Record a shell or a program as you use it",
  description:
    "Stores input, output, resizes and the exit status, and exits with that status. The default program is $SHELL.\n" +
    "What you type at a password prompt is left out of the file.\n\n" +
    "A file that ends in .tape gets a test as text: what you typed, and the screens that followed. Its shell is always\n" +
    "clean. With a folder NAME.fixture beside it, the session is in a fresh copy of that, with an empty home folder.",
  flags: {
    file: { ...OUTPUT_FILE, short: "f", default: "session.trec", help: "Where to record" },
    force: { type: "boolean", help: "Replace the file if it exists" },
    clean: { type: "boolean", help: "Give the shell a fixed prompt and no rc files, for a recording meant as a test" },
    setup: { type: "list", value: "LINE", help: "For a tape: a line of sh to run before the terminal starts" },
    keepHome: { type: "boolean", help: "For a tape with a fixture: use your own home folder" },
  },
  program: "optional",
  examples: ["trec record", "trec record -f edit.trec -- vim notes.txt", "trec record -f login.tape"],
  outputs: { file: (path) => [isTapePath(path) ? tapeOutput(path) : { path, recording: "trec" }] },
  async run({ file, force, clean, setup, keepHome, program }, context) {
    const isTape = isTapePath(file);
    if (!isTape && (setup.length > 0 || keepHome))
      throw badInput("usage", "--setup and --keep-home are for a tape.", "Record to a file that ends in .tape.");
    const recordTo = isTape ? (await import("../../tape/record.ts")).recordTape : record;
    const fixture = isTape && fixtureOf(file);
    const place = fixture ? `, in a copy of ${fixture}${keepHome ? "" : " with an empty home folder"}` : "";
    const signal = context.interruption();
    const showsNotices = process.stderr.isTTY;
    let failure: TrecError | undefined;
    const status = await recordTo({
      setups: setup,
      keepsHome: keepHome,
      path: file,
      command: program,
      clean,
      overwrite: force,
      signal,
      // Under --json, stdout is for the result alone.
      show: (output) => print(context.json ? 2 : 1, output),
      onStart: () =>
        showsNotices &&
        program.length === 0 &&
        context.notice(`Recording to ${file}${place}. Exit the shell to finish.`),
      onFailure(error) {
        failure = error;
        if (showsNotices) print(2, `\r\ntrec: ${printable(error.message)} The session goes on, unrecorded.\r\n`);
      },
    });
    if (failure) context.notice(`trec: ${failure.message} The recording stops there.\n${failure.hint}`);
    else if (showsNotices)
      context.notice(`Recorded ${file}${isTape ? `. Next: trec verify --update ${shellPath(file)}` : ""}`);
    signal.throwIfAborted();
    process.exitCode = shellStatus(status);
    context.result({ file, status: process.exitCode, signal: status.signal, complete: !failure }, "");
  },
});
