import { PassThrough, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { attempt, memoize } from "es-toolkit";
import { OWNER } from "../brain/access.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { type Era, eraOf, type UncheckedMessage } from "./era.js";
import type { Peer } from "./requests.js";
import { messageLines } from "./stdio-lines.js";

/** Long enough for a client's first lists, which must not compete with indexing. */
const WARM_UP_DELAY_MILLISECONDS = 150;

const ADAPTERS = {
  legacy: () => import("./legacy/stdio.js"),
  modern: () => import("./modern/stdio.js"),
};

/** Takes standard output for the protocol. Whatever else writes there goes to standard error. */
function claimStandardOutput(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk: Buffer, _, done) => void write(chunk, () => done()) }).setMaxListeners(
    0,
  );
}

/** Serves one client, and resolves when its input has ended and every request is answered, or it reads no more. */
export async function serveStdio(catalogue: Catalogue): Promise<void> {
  const output = claimStandardOutput();
  const lines = process.stdin.pipe(
    messageLines((answer) => {
      console.error(`pagetools: ${answer.error.message}`);
      output.write(`${JSON.stringify(answer)}\n`);
    }),
  );
  const deserted = new Promise((resolve) => process.stdout.on("error", resolve));
  await Promise.race([answerLines(catalogue, lines, output), deserted]);
  process.stdin.unpipe(lines);
}

async function answerLines(
  catalogue: Catalogue,
  lines: AsyncIterable<Buffer>,
  output: Writable,
): Promise<void> {
  const unanswered = new Set<Promise<unknown>>();
  const peer: Peer = {
    caller: () => OWNER,
    around(answer) {
      const result = answer();
      unanswered.add(result);
      return result.finally(() => unanswered.delete(result));
    },
  };
  const servers: { close(): Promise<void> }[] = [];
  const inputOf = memoize(async (era: Era) => {
    const input = new PassThrough({ objectMode: true });
    servers.push(await (await ADAPTERS[era]()).serveStreams(catalogue, peer, input, output));
    return input;
  });

  let chosen: PassThrough | undefined;
  for await (const line of lines) {
    if (chosen) {
      chosen.write(line);
      continue;
    }
    const [, message] = attempt((): UncheckedMessage | null => JSON.parse(String(line)));
    const input = await inputOf(eraOf(message));
    input.write(line);
    // A client may ask what the server speaks and still begin with `initialize`. Any other request decides.
    if (message?.id === undefined || message.method === "server/discover") continue;
    chosen = input;
    void delay(WARM_UP_DELAY_MILLISECONDS, undefined, { ref: false })
      .then(() => Promise.allSettled(unanswered))
      .then(() => catalogue.brain.warmUp());
  }

  // An SDK needs one turn of the event loop to start on a line, and one to send a finished answer.
  await nextTurn();
  await Promise.allSettled(unanswered);
  await nextTurn();
  await Promise.all(servers.map((server) => server.close()));
  await finished(output.end());
}
