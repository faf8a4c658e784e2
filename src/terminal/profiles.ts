/** The terminals that trec can present itself as. A profile claims only what trec does. */

export interface Profile {
  /** Set for the program. A `TERM` other than xterm-256color needs an entry in the package's terminfo folder. */
  environment: { TERM: string; [name: string]: string };
  /** The reply to XTVERSION. */
  version: string;
  /** The parameters of the reply to DA2. */
  secondaryAttributes: string;
  kittyKeyboard: boolean;
  modifyOtherKeys: boolean;
  /** The inline image protocols that the terminal accepts and advertises. */
  images: readonly ("sixel" | "kitty" | "iterm2")[];
}

const trec: Profile = {
  environment: { TERM: "xterm-256color" },
  version: "trec(1)",
  secondaryAttributes: "1;10;0",
  kittyKeyboard: true,
  modifyOtherKeys: true,
  images: ["sixel", "kitty", "iterm2"],
};

const program = (TERM: string, TERM_PROGRAM: string, TERM_PROGRAM_VERSION: string) => ({
  TERM,
  TERM_PROGRAM,
  TERM_PROGRAM_VERSION,
});

export const PROFILES = {
  trec,
  opentui: { ...trec, environment: { TERM: "xterm-256color", OPENTUI_FORCE_UNICODE: "1" } },
  xterm: {
    ...trec,
    environment: { TERM: "xterm-256color", XTERM_VERSION: "XTerm(390)" },
    version: "XTerm(390)",
    secondaryAttributes: "1;390;0",
    kittyKeyboard: false,
    images: ["sixel"],
  },
  kitty: {
    ...trec,
    environment: { TERM: "xterm-kitty", KITTY_WINDOW_ID: "1" },
    version: "kitty(0.39.1)",
    secondaryAttributes: "1;4000;39",
    modifyOtherKeys: false,
    images: ["kitty"],
  },
  ghostty: {
    ...trec,
    environment: program("xterm-ghostty", "ghostty", "1.1.3"),
    version: "ghostty 1.1.3",
    images: ["kitty"],
  },
  wezterm: {
    ...trec,
    environment: program("xterm-256color", "WezTerm", "20240203-110809-5046fc22"),
    version: "WezTerm 20240203-110809-5046fc22",
    secondaryAttributes: "1;277;0",
  },
  iterm2: {
    ...trec,
    environment: { ...program("xterm-256color", "iTerm.app", "3.5.14"), LC_TERMINAL: "iTerm2" },
    version: "iTerm2 3.5.14",
    secondaryAttributes: "64;2500;0",
    images: ["sixel", "iterm2"],
  },
} satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;

export const PROFILE_NAMES = Object.keys(PROFILES) as ProfileName[];

/** The profile that a recording's header names. Undefined, for the default, when this release does not have it. */
export function profileNamed(name: string | undefined): ProfileName | undefined {
  return PROFILE_NAMES.find((known) => known === name);
}
