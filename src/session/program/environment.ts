/** The environment of a program that trec hosts, made so that its screen is the same on a laptop and in CI. */

import { packagePath } from "../../package.ts";
import { PROFILES, type ProfileName } from "../../terminal/profiles.ts";

const DROPPED = new RegExp(
  `^(${[
    // Colour, size and locale.
    "NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|NODE_DISABLE_COLORS|COLORFGBG|COLUMNS|LINES|LANGUAGE|LC_.*",
    // The outer terminal or multiplexer.
    "TERM_.*|TERMCAP|TERMINAL_EMULATOR|WINDOWID|TMUX|TMUX_PANE|STY|WINDOW|ZELLIJ(_.*)?|INSIDE_EMACS|VIM_TERMINAL",
    "(KITTY|GHOSTTY|WEZTERM|ITERM|KONSOLE|ALACRITTY|XTERM|VTE|WT|GNOME_TERMINAL|TERMINATOR|TILIX|WARP)_.*",
    "VSCODE_(INJECTION|SHELL_INTEGRATION|PID)",
    // These make programs act as in CI, without colours or prompts.
    "CI|CI_NAME|CONTINUOUS_INTEGRATION|BUILD_NUMBER|GITHUB_ACTIONS|GITLAB_CI|BUILDKITE|CIRCLECI|TRAVIS|TF_BUILD",
    "TEAMCITY_VERSION",
  ].join("|")})$`,
);

/** `changes` override everything else, and null removes a variable. */
export function hostedEnvironment(
  profile: ProfileName,
  cwd: string,
  changes: Record<string, string | null | undefined>,
): Record<string, string> {
  const { environment } = PROFILES[profile];
  return definedOnly({
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !DROPPED.test(name))),
    PWD: cwd,
    COLORTERM: "truecolor",
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    ...environment,
    // Few machines know these terminals, and curses programs refuse to start without an entry.
    ...(environment.TERM !== "xterm-256color" && { TERMINFO: packagePath("terminfo") }),
    ...changes,
  });
}

export function definedOnly(variables: Record<string, string | null | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).filter((entry): entry is [string, string] => entry[1] != null));
}
