/** The `count` positions with the most points, in order. Those with none are left out. */
export function highest(points: Float64Array, count: number): number[] {
  let kept: number[] = [];
  let toBeat = Number.NEGATIVE_INFINITY;
  for (let position = 0; position < points.length; position++) {
    const own = points[position] ?? 0;
    if (own === 0 || own <= toBeat) continue;
    kept.push(position);
    if (kept.length <= 2 * count) continue;
    // Sorting the few that are left, now and then, is far quicker than sorting them all.
    kept = byPoints(kept, points).slice(0, count);
    toBeat = points[kept.at(-1) ?? position] ?? 0;
  }
  return byPoints(kept, points).slice(0, count);
}

/** Equals keep the order of their positions. */
export function byPoints(positions: readonly number[], points: Float64Array): number[] {
  return positions.toSorted((a, b) => (points[b] ?? 0) - (points[a] ?? 0) || a - b);
}
