#!/usr/bin/env node
import { runProgram } from "./program.js";

// It is not an error if the program that reads our output, such as `head`, stops early.
process.stdout.on("error", () => undefined);
// A write past the file size limit should fail with an error. Without a listener, a library's exit hook
// would end the process.
process.on("SIGXFSZ", () => undefined);
await runProgram(process.argv);
// A server's signal handlers and input would keep the process alive, so end it once all is written.
const flush = (stream: NodeJS.WriteStream): Promise<unknown> =>
  new Promise((resolve) => stream.write("", resolve));
await Promise.all([flush(process.stdout), flush(process.stderr)]);
process.exit();
