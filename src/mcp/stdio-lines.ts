import { Transform } from "node:stream";
import { attempt } from "es-toolkit";
import * as z from "zod";
import { ERROR_CODES } from "./protocol-error.js";

const MEGABYTES = 10;
/** The longest line, with its line break. A longer one would make the SDK close the connection. */
const MAX_BYTES = MEGABYTES * 1024 * 1024;
const END_BYTES = 1024;
const LINE_BREAK = 0x0a;

const MEMBER = String.raw`\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|-?\d+)\s*`;
const FIRST_MEMBERS = new RegExp(String.raw`^\s*\{((?:${MEMBER},)*)`);
const LAST_MEMBERS = new RegExp(String.raw`((?:,${MEMBER})*)\}\s*$`);

const id = z.union([z.string(), z.int()]);
const members = z.looseObject({});
const jsonrpc = z.literal("2.0");
/** The messages that the SDKs accept. They silently drop any other line, and the client would wait for ever. */
const MESSAGE = z.union([
  z.strictObject({ jsonrpc, id: id.optional(), method: z.string(), params: members.optional() }),
  z.strictObject({ jsonrpc, id, result: members }),
  z.object({ jsonrpc, error: members }),
]);

interface ErrorAnswer {
  readonly jsonrpc: "2.0";
  readonly id?: string | number;
  readonly error: { readonly code: number; readonly message: string };
}

/**
 * Passes on the lines that are messages, each as one chunk. `refuse` gets the answer to any other, or to one
 * that is too long.
 */
export function messageLines(refuse: (answer: ErrorAnswer) => void): Transform {
  let parts: Buffer[] = [];
  let bytes = 0;
  return new Transform({
    readableObjectMode: true,
    transform(chunk: Buffer, _, done): void {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(LINE_BREAK, start) + 1 || chunk.length;
        parts.push(chunk.subarray(start, end));
        bytes += end - start;
        start = end;
        if (bytes > MAX_BYTES) parts = endsOf(Buffer.concat(parts));
        if (chunk[end - 1] !== LINE_BREAK) continue;
        const line = Buffer.concat(parts);
        const refusal =
          bytes > MAX_BYTES ? answerToOverlong(parts.map(String)) : answerToMalformed(String(line));
        if (refusal) refuse(refusal);
        else this.push(line);
        parts = [];
        bytes = 0;
      }
      done();
    },
  });
}

function endsOf(line: Buffer): Buffer[] {
  return [line.subarray(0, END_BYTES), line.subarray(-END_BYTES)];
}

function answerToMalformed(line: string): ErrorAnswer | undefined {
  if (line.trim() === "") return undefined;
  const [error, value] = attempt((): unknown => JSON.parse(line));
  if (error) return answerTo(undefined, ERROR_CODES.parse, "The line is not valid JSON.");
  if (MESSAGE.safeParse(value).success) return undefined;
  return answerTo(value, ERROR_CODES.invalidRequest, "The line is not a JSON-RPC message.");
}

/** A request's id comes before or after its parameters, so the two ends of the line hold it. */
function answerToOverlong([head = "", tail = ""]: readonly string[]): ErrorAnswer {
  const envelope = `{${FIRST_MEMBERS.exec(head)?.[1] ?? ""}"":0${LAST_MEMBERS.exec(tail)?.[1] ?? ""}}`;
  const [, value] = attempt((): unknown => JSON.parse(envelope));
  return answerTo(value, ERROR_CODES.invalidRequest, `A message may have at most ${MEGABYTES} MB.`);
}

/** Only a request's id is given back: a response's id is one of the server's own. */
function answerTo(value: unknown, code: number, message: string): ErrorAnswer {
  const request = z.object({ id, method: z.string() }).safeParse(value).data;
  return { jsonrpc: "2.0", ...(request && { id: request.id }), error: { code, message } };
}
