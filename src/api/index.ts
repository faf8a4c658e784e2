/** The package's exports. */

export { TrecError } from "../base/errors.ts";
export { type ExitStatus, shellStatus } from "../pty/exit-status.ts";
export { DEFAULT_LOOK, type PictureStyle as Look } from "../render/look.ts";
export { renderPng } from "../render/png.ts";
export type { PictureOptions, SaveOptions, Snapshot } from "../render/snapshot.ts";
export { renderSvg } from "../render/svg.ts";
export { loadTheme } from "../render/theme-file.ts";
export type { Match } from "../screen/find.ts";
export type { Cell, Cursor, Frame, Line, Position, Size, Style } from "../screen/frame.ts";
export type { CellJson, FrameJson } from "../screen/frame-json.ts";
export type { Highlight } from "../screen/highlights.ts";
export type { Rectangle } from "../screen/image.ts";
export type { Theme } from "../screen/theme.ts";
export type { CommandOutput, Status, View } from "../session/contract.ts";
export { type ConnectOptions, connect } from "./connect.ts";
export { fromAnsi, type LaunchOptions, launch } from "./launch.ts";
export type {
  ExecOptions,
  FindOptions,
  ReadOptions,
  Region,
  SendOptions,
  Session,
  SettleOptions,
  WaitOptions,
} from "./session.ts";
