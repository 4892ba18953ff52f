/** Every limit on a code tool. docs/limits.md lists those that users meet. */
export const CODE_LIMITS = {
  callSeconds: 60,
  loadSeconds: 10,
  /** After this long, lists and other tools stop waiting for a tool to load. A call to it still waits. */
  slowLoadSeconds: 2,
  installSeconds: 300,
  idleSeconds: 300,
  /** An idle process that takes longer to answer a ping is replaced. */
  pingSeconds: 1,
  /** For the arguments of a call, for what it prints, and for what it returns. */
  transferBytes: 8 * 1024 * 1024,
  callsAtOnce: 8,
  loadsAtOnce: 4,
  nodeBytes: 64 * 1024 * 1024,
  scrapeBytes: 5 * 1024 * 1024,
  scrapeSeconds: 20,
  redirects: 5,
  summarizedCharacters: 100_000,
  logLinesInCall: 1_000,
  logLineCharacters: 2_000,
  logFileBytes: 256 * 1024,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MB`;
}

export const OUTPUT_FLOOD = `It printed more than ${megabytes(CODE_LIMITS.transferBytes)}, and was stopped.`;
