/** The `count` positions with the highest scores, in order. Those that score 0 are left out. */
export function topK(scores: Float64Array, count: number): number[] {
  let kept: number[] = [];
  let threshold = Number.NEGATIVE_INFINITY;
  for (let position = 0; position < scores.length; position++) {
    const own = scores[position] ?? 0;
    if (own === 0 || own <= threshold) continue;
    kept.push(position);
    if (kept.length <= 2 * count) continue;
    // Sorting the few that are left, now and then, is far quicker than sorting them all.
    kept = byScore(kept, scores).slice(0, count);
    threshold = scores[kept.at(-1) ?? position] ?? 0;
  }
  return byScore(kept, scores).slice(0, count);
}

/** Equals keep the order of their positions. */
export function byScore(positions: readonly number[], scores: Float64Array): number[] {
  return positions.toSorted((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0) || a - b);
}
