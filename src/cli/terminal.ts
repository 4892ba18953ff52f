// Results go to standard output; everything else goes to standard error.

export function print(text: string): void {
  clearProgress();
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function warn(message: string): void {
  clearProgress();
  process.stderr.write(`pagetools: ${message}\n`);
}

export function usesColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb");
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.clearLine(1);
}

/** Resolves when the user or the system asks the process to end. Asking twice ends it at once. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    // File watches do not keep a process alive.
    const keepAlive = setInterval(() => undefined, 2 ** 30);
    let isStopping = false;
    // The listener stays, or a library's exit hook would find none and end the process at once.
    const stop = (): void => {
      if (isStopping) process.exit(2);
      isStopping = true;
      resolve(clearInterval(keepAlive));
    };
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, stop);
  });
}
