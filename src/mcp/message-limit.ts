import { Transform } from "node:stream";
import { attempt } from "es-toolkit";
import { ERROR_CODES } from "../catalogue/protocol-error.js";

const MEGABYTES = 10;
/** With its line break. The SDK's reader gives up on the whole stream past this. */
const MAX_BYTES = MEGABYTES * 1024 * 1024;
const END_BYTES = 1024;
const LINE_BREAK = 0x0a;

const MEMBER = String.raw`\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|-?\d+)\s*`;
const FIRST_MEMBERS = new RegExp(String.raw`^\s*\{((?:${MEMBER},)*)`);
const LAST_MEMBERS = new RegExp(String.raw`((?:,${MEMBER})*)\}\s*$`);

export interface ErrorAnswer {
  readonly jsonrpc: "2.0";
  readonly id?: string | number;
  readonly error: { readonly code: number; readonly message: string };
}

/** Passes on lines, each as one chunk. One that is too long is dropped as it comes, and `refuse` gets its answer. */
export function limitMessages(refuse: (answer: ErrorAnswer) => void): Transform {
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
        if (bytes > MAX_BYTES) refuse(answerTo(parts.map(String)));
        else this.push(Buffer.concat(parts));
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

/** A request's id comes before or after its parameters, so the two ends of the line hold it. */
function answerTo([head = "", tail = ""]: readonly string[]): ErrorAnswer {
  const envelope = `{${FIRST_MEMBERS.exec(head)?.[1] ?? ""}"":0${LAST_MEMBERS.exec(tail)?.[1] ?? ""}}`;
  const [, members] = attempt((): { id?: string | number; method?: string } => JSON.parse(envelope));
  const id = members?.method === undefined ? undefined : members.id;
  const error = { code: ERROR_CODES.invalidRequest, message: `A message may have at most ${MEGABYTES} MB.` };
  return { jsonrpc: "2.0", ...(id !== undefined && { id }), error };
}
