import type { z } from "zod";
import type { Reader } from "../brain/reader.js";
import type { Listing } from "./listing.js";
import type { PageText } from "./page-text.js";

export type OpResult = Listing | PageText;

/** One of the four reads. Its schema drives its MCP tool, its `arg:` lines and the command line. */
export interface Op<Args extends z.ZodObject = z.ZodObject, Result extends OpResult = OpResult> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly args: Args;
  /** Where a tool page's default differs from the built-in tool's. */
  readonly lookupDefaults?: Partial<z.input<Args>>;
  run(reader: Reader, args: z.output<Args>): Promise<Result>;
  /** `resume` says which call takes the cursor, where that is not the call just made. */
  render(result: Result, bytes: number, resume?: string): string;
}

export function defineOp<Args extends z.ZodObject, Result extends OpResult>(
  op: Op<Args, Result>,
): Op<Args, Result> {
  return op;
}
