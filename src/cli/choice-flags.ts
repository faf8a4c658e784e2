/** The flags by which `share` and `render` take something out. */

export const CHOICE_FLAGS = {
  omit: {
    type: "list",
    value: "PROMPTS",
    help: "Leave out these prompts, such as 3,5-7, with their turns and screens",
  },
  omitEvent: { type: "list", value: "ID", help: "Leave out this event or terminal" },
  hide: { type: "list", value: "TEXT", help: "Hide this text everywhere, in any letter case" },
  noTerminals: { type: "boolean", help: "Leave out the terminals that the agent drove" },
} as const;
