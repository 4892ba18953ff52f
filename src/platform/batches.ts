/** Neighbours that have at most `bytes` together. A larger item is a batch of its own. */
export function batchesOf<T extends { readonly size: number }>(items: readonly T[], bytes: number): T[][] {
  const batches: T[][] = [];
  let room = -1;
  for (const item of items) {
    if (item.size > room) {
      batches.push([]);
      room = bytes;
    }
    batches.at(-1)?.push(item);
    room -= item.size;
  }
  return batches;
}
