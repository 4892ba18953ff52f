/** Kept free in a result that is cut, for the note that says so. */
export const NOTE_BYTES = 300;

export function bytesOf(text: string): number {
  return Buffer.byteLength(text);
}

/** The longest start of `text` within `bytes`, in whole characters. */
export function startWithin(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(bytes, 0)));
  return text.slice(0, read);
}

/** As many items as fit in `bytes`, a line each. A first one that is too long alone is cut. */
export function linesWithin<T>(items: Iterable<T>, bytes: number, render: (item: T) => string): string[] {
  const lines: string[] = [];
  let left = bytes;
  for (const item of items) {
    const line = render(item);
    left -= bytesOf(line) + 1;
    if (left < 0) return lines.length > 0 ? lines : [`${startWithin(line, bytes - 4)}…`];
    lines.push(line);
  }
  return lines;
}

/** Shares `total` evenly, passing on what those who want less leave over. */
export function shareOut(wanted: readonly number[], total: number): number[] {
  const shares = [...wanted];
  let left = total;
  const smallestFirst = [...wanted.entries()].sort((a, b) => a[1] - b[1]);
  for (const [rank, [index, want]] of smallestFirst.entries()) {
    const share = Math.min(want, Math.floor(left / (wanted.length - rank)));
    shares[index] = share;
    left -= share;
  }
  return shares;
}

/** Renders several items in `bytes` for all. Each gets an even share, and passes on what it does not need. */
export function renderShared<T>(
  items: readonly T[],
  bytes: number,
  render: (item: T, bytes: number) => string,
): string[] {
  const alone = items.map((item) => render(item, bytes));
  const shares = shareOut(alone.map(bytesOf), bytes);
  return items.map((item, index) => {
    const [text = "", share = 0] = [alone[index], shares[index]];
    const shorter = bytesOf(text) <= share ? text : render(item, share);
    // Among very many, a share may not even hold a result's heading and closing note.
    return bytesOf(shorter) <= share ? shorter : `${startWithin(shorter, share - bytesOf("…"))}…`;
  });
}
