/** A file as git lists it. Where there is no such file, the mode and the blob are zeros. */
export interface TreeEntry {
  readonly mode: string;
  readonly blob: string;
  readonly name: string;
}

export interface RawChange {
  /** Git's letter, such as `A` for added or `R` for renamed. */
  readonly status: string;
  readonly before: TreeEntry;
  readonly after: TreeEntry;
}

/**
 * Reads the output of `--raw -z` into a list for each commit, whose id comes before its files. A diff of the index has
 * no id. Each file is `:mode mode blob blob status` and one name, or two for a rename or a copy.
 */
export function parseRawDiffs(output: string): RawChange[][] {
  const fields = output.split("\0").slice(0, -1).values();
  const diffs: RawChange[][] = output.startsWith(":") ? [[]] : [];
  for (const field of fields) {
    if (!field.startsWith(":")) {
      diffs.push([]);
      continue;
    }
    const [oldMode = "", mode = "", oldBlob = "", blob = "", letters = ""] = field.slice(1).split(" ");
    const status = letters.charAt(0);
    const oldName = fields.next().value ?? "";
    const name = status === "R" || status === "C" ? (fields.next().value ?? "") : oldName;
    diffs.at(-1)?.push({
      status,
      before: { mode: oldMode, blob: oldBlob, name: oldName },
      after: { mode, blob, name },
    });
  }
  return diffs;
}
