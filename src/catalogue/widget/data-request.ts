import * as z from "zod";
import { text } from "../../ops/shared-arguments.js";

/** What the widget asks for: the result of a tool, or a page. */
export const dataRequest = z.strictObject({
  tool: text.optional(),
  arguments: z.looseObject({}).optional(),
  /** What the model got. */
  text: text.optional(),
  /** Asks for a new run, of arguments as a person typed them. */
  fresh: z.boolean().optional(),
  page: text.optional(),
  /** Where to open that page. */
  at: z.looseObject({}).optional(),
  /** Asks for the figures of some rows, in place of the screen. */
  subtotals: z.looseObject({}).optional(),
  /** A large screen is sent in parts. */
  part: z.int().min(0).optional(),
  /** The first part's digest, so that a later part comes from the same screen. */
  digest: text.optional(),
});

export type DataRequest = z.output<typeof dataRequest>;
