// A row is `{ measure, ours, other, target, result }`, all of them text.

const digits = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const UNITS = {
  percent: (share) => `${Math.round(100 * share)}%`,
  time: (milliseconds) =>
    milliseconds < 1_000 ? `${digits(milliseconds)} ms` : `${digits(milliseconds / 1_000)} s`,
  memory: (bytes) => `${digits(bytes / 1e6)} MB`,
  score: (score) => score.toFixed(4),
  count: (count) => Math.round(count).toLocaleString("en"),
};

// A target has its words, and a test of our figure and the other one.

export const timesFaster = (times) => ({
  text: `at least ${times}× faster`,
  isMet: (ours, other) => ours * times <= other,
});
export const atMostTimes = (times) => ({
  text: `at most ${times}×`,
  isMet: (ours, other) => ours <= other * times,
});
export const NO_SLOWER = { text: "no slower", isMet: (ours, other) => ours <= other };
export const NO_WORSE = { text: "no worse", isMet: (ours, other) => ours >= other };
export const FASTER = { text: "faster", isMet: (ours, other) => ours < other };
export const atLeast = (least, unit = String) => ({
  text: `at least ${unit(least)}`,
  isMet: (ours) => ours >= least,
});
export const atMost = (most, unit = String) => ({
  text: `at most ${unit(most)}`,
  isMet: (ours) => ours <= most,
});

/**
 * Our figure, beside another if `versus` is `[name, figure]`. A peer that cannot run has no figure.
 * With no `target` the row only informs.
 */
export function row(measure, ours, { versus, target, unit = UNITS.time } = {}) {
  const [name, other] = versus ?? [];
  const cells = { measure, ours: unit(ours), target: target?.text ?? "" };
  if (versus && other === undefined) return { ...cells, other: name, result: "not run" };
  const ratio = ours > 0 && other > 0 ? ` (${digits(other / ours)}× ours)` : "";
  return {
    ...cells,
    other: versus ? `${name}: ${unit(other)}${ratio}` : "",
    result: target ? (target.isMet(ours, other) ? "met" : "MISSED") : "",
  };
}

/** Stands for the rows that a section did not get to. */
export function failure(result) {
  return { measure: "The rest of this section", ours: "", other: "", target: "", result };
}
