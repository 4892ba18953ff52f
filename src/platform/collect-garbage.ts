import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** For the end of a large job. A thread that then mostly waits would keep that job's garbage for long. */
export function collectGarbageSoon(): void {
  setFlagsFromString("--expose-gc");
  setImmediate(runInNewContext("gc"));
}
