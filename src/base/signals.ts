/** The signals that are sent to end a process, and that it can catch to tidy up first. */
export const FATAL_SIGNALS = [
  "SIGHUP",
  "SIGINT",
  "SIGQUIT",
  "SIGTERM",
  "SIGABRT",
  "SIGALRM",
  "SIGUSR2",
  "SIGXCPU",
] as const;
