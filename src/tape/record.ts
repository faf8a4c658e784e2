/** Records a session as a tape. The program starts exactly as the tape will start it. */

import { dirname, join, relative } from "node:path";
import { checkWritable, writeFile } from "../files/write.ts";
import type { ExitStatus } from "../pty/exit-status.ts";
import { realPath } from "../recording/folder.ts";
import { openRecording } from "../recording/open.ts";
import { userTerminalSize } from "../session/display/user-terminal.ts";
import { hostedEnvironment } from "../session/program/environment.ts";
import { factsOfFolder } from "../session/program/folder-facts.ts";
import { type RecordRequest, record } from "../session/record/record.ts";
import { userShell } from "../session/record/recorded-launch.ts";
import { setUpLines, type TapeSetUp, tapeOf } from "./from-recording.ts";
import { parseTape } from "./language/read.ts";
import { fixtureOf, inCopyOf } from "./run/fixture.ts";
import { withPreparedRun } from "./run/prepare.ts";

interface TapeRecordRequest extends Omit<RecordRequest, "launch"> {
  setups: readonly string[];
  /** With a fixture, the program gets an empty home folder unless this is set. */
  keepsHome: boolean;
}

export async function recordTape(request: TapeRecordRequest): Promise<ExitStatus> {
  const { path, command, setups, keepsHome, signal } = request;
  checkWritable(path);
  const fixture = fixtureOf(path);
  const shell = command.length === 0;
  const clean = shell || request.clean;
  const folder = fixture ? undefined : relative(realPath(dirname(path)), process.cwd()) || ".";
  const setUp: TapeSetUp = { folder, setups, hasCleanHome: fixture !== undefined && !keepsHome };
  const header = { ...userTerminalSize(), command: shell ? [userShell()] : command, shell, clean, envNames: [] };
  const tape = parseTape(setUpLines(header, setUp).join("\n"), path);
  return withPreparedRun(tape, { signal, cwd: process.cwd() }, (run) =>
    inCopyOf(undefined, "recording", async (scratch) => {
      const launch = { ...run, env: hostedEnvironment("trec", run.cwd, run.env) };
      const recordingPath = join(scratch, "session.trec");
      const facts = { ...factsOfFolder(run.cwd, fixture), zone: "local" as const };
      const status = await record({ ...request, path: recordingPath, clean, launch });
      writeFile(path, tapeOf(openRecording(recordingPath), { ...setUp, facts }).text);
      return status;
    }),
  );
}
