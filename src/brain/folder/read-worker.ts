import { serveCalls } from "../../platform/thread.js";
import { type Reading, type ReadRequest, readPageFile } from "./page-file.js";

const BATCH = { bytes: 1_000_000, milliseconds: 100 };

const methods = {
  /** Reads the first files, as many as make a batch. */
  read(requests: readonly ReadRequest[]): Reading[] {
    const readings: Reading[] = [];
    const deadline = performance.now() + BATCH.milliseconds;
    let bytes = 0;
    for (const request of requests) {
      const reading = readPageFile(request);
      readings.push(reading);
      if (reading.kind === "read") bytes += reading.packed?.length ?? 0;
      if (bytes > BATCH.bytes || performance.now() > deadline) break;
    }
    return inOneBlock(readings, bytes);
  },
};

/** Many small blocks of memory would scatter among what is soon freed. */
function inOneBlock(readings: readonly Reading[], bytes: number): Reading[] {
  const block = new Uint8Array(bytes);
  let end = 0;
  return readings.map((reading) => {
    if (reading.kind !== "read" || !reading.packed) return reading;
    const start = end;
    block.set(reading.packed, start);
    end += reading.packed.length;
    return { ...reading, packed: block.subarray(start, end) };
  });
}

export type ReadMethods = typeof methods;

serveCalls(methods);
