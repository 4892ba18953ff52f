import type { Place } from "../../screens/shapes.js";

const HOLD_MILLISECONDS = 3_000;
const USER_EVENTS = ["wheel", "touchstart", "pointerdown", "keydown"];

let release = (): void => undefined;

/**
 * Scrolls now, and again while the layout settles: an answer arrives, an image decodes, or a host gives
 * the frame its height. It stops a while after the answer has come, or when the user scrolls, clicks or types.
 */
export function holdScroll(scroll: () => void): void {
  release();
  const stop = new AbortController();
  const growth = new ResizeObserver(scroll);
  const timer = setInterval(() => document.querySelector(".loading") ?? release(), HOLD_MILLISECONDS);
  release = () => {
    stop.abort();
    growth.disconnect();
    clearInterval(timer);
  };
  growth.observe(document.body);
  addEventListener("resize", scroll, { signal: stop.signal });
  for (const type of USER_EVENTS) addEventListener(type, release, { signal: stop.signal, passive: true });
  scroll();
}

/** The block that holds an anchor or a line. Those of an embedded page do not count. */
function blockAt(prose: Element, { anchor, line }: Place): Element | null | undefined {
  const own = (selector: string): HTMLElement[] =>
    [...prose.querySelectorAll<HTMLElement>(selector)].filter((found) => found.closest(".prose") === prose);
  if (line !== undefined) {
    const lineOf = (block: HTMLElement): number => Number(block.dataset.line);
    const above = own("[data-line]").filter((block) => lineOf(block) <= line);
    // Footnotes are drawn out of order.
    return above.sort((a, b) => lineOf(a) - lineOf(b)).at(-1);
  }
  const [mark] = anchor ? own(`[data-anchor="${CSS.escape(anchor)}"]`) : [];
  const block = mark?.closest("p, li, td, h2, h3, h4, h5, h6, .prose > *");
  // An id on a line of its own names the block before it.
  return block?.textContent.trim() === "" ? (block.previousElementSibling ?? block) : block;
}

/** Unfolds, marks and scrolls to a place in this prose. Returns whether there is such a place. */
export function reveal(prose: Element, place: Place): boolean {
  const target = blockAt(prose, place);
  if (!(target instanceof HTMLElement)) return false;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  prose.querySelector(".revealed")?.classList.remove("revealed");
  target.classList.add("revealed");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  holdScroll(() => target.scrollIntoView({ inline: "start" }));
  return true;
}
