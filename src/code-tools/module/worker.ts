// The process in which a module runs. Its one argument is the module's file.
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { once } from "es-toolkit";
import { builtFile } from "../../platform/build-info.js";
import { CODE_LIMITS, megabytes } from "../limits.js";
import { CallScope } from "./call-scope.js";
import type { HookData } from "./import-hooks.js";
import type { CallCommand, Command, FromModule, Import, Reply, ToModule } from "./protocol.js";

interface ToolModule {
  readonly manifest?: unknown;
  readonly call?: (input: unknown, ctx: object) => unknown;
  readonly default?: ToolModule;
}

/** Node has no public way to make a pipe block. */
interface PipeStream {
  readonly _handle?: { setBlocking?(blocks: boolean): void };
}

const entry = pathToFileURL(process.argv[2] ?? "").href;
const { port1: imported, port2: port } = new MessageChannel();
register<HookData>(pathToFileURL(builtFile("code-import-hooks.js")), {
  data: { entry, port },
  transferList: [port],
});

// Some libraries talk to a parent process when they find one.
const sendToServer = process.send?.bind(process);
delete process.send;
const send = (message: FromModule): void => void sendToServer?.(message);

// Otherwise a loop that prints would fill this process's memory, and the server would see none of it.
for (const stream of [process.stdout, process.stderr] as PipeStream[]) stream._handle?.setBlocking?.(true);

let scope: CallScope | undefined;

process.on("message", (message: ToModule) => {
  if (message.kind === "answer") scope?.receive(message);
  else execute(message).then((value) => reply({ value }), fail);
});
process.on("disconnect", () => process.exit());
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit(1);
});

async function execute(command: Command): Promise<unknown> {
  switch (command.kind) {
    case "ping":
      return undefined;
    case "describe":
      return sendable((await load()).manifest);
    case "call":
      return sendable(await call(command));
  }
}

/** Cached, since even a repeated `import` makes a round trip to the thread of the import hooks. */
const load = once(async (): Promise<Required<Omit<ToolModule, "default">>> => {
  const exported: ToolModule = await import(entry);
  const { manifest, call } = exported.call ? exported : (exported.default ?? exported);
  if (typeof call !== "function") throw new Error("It does not export a function `call`.");
  return { manifest, call };
});

async function call(command: CallCommand): Promise<unknown> {
  const tool = await load();
  const current = new CallScope(command, send);
  scope = current;
  try {
    return await tool.call(command.input, current.ctx);
  } finally {
    await current.end();
  }
}

function sendable(value: unknown): unknown {
  const json = JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part)) ?? "null";
  if (Buffer.byteLength(json) > CODE_LIMITS.transferBytes)
    throw new Error(`It returned more than ${megabytes(CODE_LIMITS.transferBytes)}.`);
  return JSON.parse(json);
}

function fail(error: unknown): void {
  const text = inspect(error).slice(0, CODE_LIMITS.transferBytes);
  if (scope) send({ kind: "log", level: "error", text });
  reply({ error: (error instanceof Error ? explain(error) : text).slice(0, CODE_LIMITS.transferBytes) });
}

/** `fetch failed` says little without its cause. */
function explain({ name, message, cause }: Error): string {
  const reason = cause instanceof Error && cause.message ? ` (${cause.message})` : "";
  return `${name === "Error" || name === "RequestError" ? "" : `${name}: `}${message}${reason}` || name;
}

function reply(content: Pick<Reply, "value" | "error">): void {
  const imports: Import[] = [];
  for (let next = receiveMessageOnPort(imported); next; next = receiveMessageOnPort(imported))
    imports.push(next.message);
  send({ kind: "reply", ...content, imports });
}
