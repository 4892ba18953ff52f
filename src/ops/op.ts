import { uniqBy } from "es-toolkit";
import type { z } from "zod";
import type { PageRef } from "../brain/find-page.js";
import type { Reader } from "../brain/reader.js";
import { RequestError } from "../platform/errors.js";
import { shorten } from "../platform/text.js";
import type { ListedPage, Listing, Note, Result } from "../results/result.js";

/** A read that a tool page can run. Its schema drives its MCP tool, its `arg:` lines and the command line. */
export interface Op<Args extends z.ZodObject = z.ZodObject, Found extends Result = Result> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly args: Args;
  /** Optional arguments of which a call must give one. The first is the usual one. */
  readonly needsOneOf?: readonly string[];
  /** Where a tool page's default differs from the built-in tool's. */
  readonly lookupDefaults?: Partial<z.input<Args>>;
  run(reader: Reader, args: z.output<Args>): Promise<Found>;
}

export function defineOp<Args extends z.ZodObject, Found extends Result>(
  op: Op<Args, Found>,
): Op<Args, Found> {
  return op;
}

export function paginate<T>(
  items: readonly T[],
  { limit, cursor = 0 }: { readonly limit: number; readonly cursor?: number | undefined },
  { summary, notes }: Pick<Listing, "summary" | "notes">,
  describe: (item: T) => ListedPage,
): Listing {
  const entries = items.slice(cursor, cursor + limit).map(describe);
  return { kind: "listing", summary, notes, entries, offset: cursor, total: items.length };
}

const NOTE_CHARACTERS = 600;

/** Reads each page of a list once. A note stands for one that cannot be read, which fails none of the others. */
export async function readEach<Read>(
  refs: readonly PageRef[],
  read: (ref: PageRef) => Promise<Read>,
): Promise<(Read | Note)[]> {
  const reads: (Read | Note)[] = [];
  for (const ref of uniqBy(refs, ({ name }) => name)) {
    try {
      reads.push(await read(ref));
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      reads.push({ kind: "note", text: shorten(error.message, NOTE_CHARACTERS) });
    }
  }
  return reads;
}
