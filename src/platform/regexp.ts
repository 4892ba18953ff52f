import { type AST, RegExpParser } from "@eslint-community/regexpp";

// JavaScript's regular expressions, matched in steps that the caller counts. Nothing can stop the built-in engine while
// it compiles, not even a `vm` timeout, so here it is only given one character class or anchor.

export interface Match {
  readonly start: number;
  readonly end: number;
  /** The whole match, and then each group. One that took no part is empty. */
  readonly texts: readonly string[];
}

/** Is told of the work done since its last call, and ends a search by throwing. */
type Meter = (steps: number) => void;

interface Search {
  readonly text: string;
  readonly meter: Meter;
  at: number;
  steps: number;
  hasReported: boolean;
  /** Where each group starts and ends, and how far each repeat has come. */
  readonly slots: number[];
  /** Each slot that was written, followed by what it held before. */
  readonly trail: number[];
  /** What to try if the present way fails. */
  choices: { readonly state: State; readonly at: number; readonly trailLength: number }[];
}

/** Takes one step, and gives the next state. It gives none if this way fails. */
type State = (search: Search) => State | undefined;

const MATCHED: State = () => undefined;
const STEPS_IN_A_REPORT = 1_000;
const MAX_REMEMBERED = 2_000_000;

export class Pattern {
  /** The name of each group, or null, by its number. */
  readonly groupNames: readonly (string | null)[];
  readonly #flags: AST.Flags;
  readonly #groups: readonly AST.CapturingGroup[];
  readonly #first: State;
  #slotCount: number;

  /** Throws if JavaScript cannot read it. */
  constructor(source: string, flags: string) {
    const parser = new RegExpParser({ ecmaVersion: 2023 });
    this.#flags = parser.parseFlags(flags);
    const tree = parser.parsePattern(source, 0, source.length, { unicode: this.#flags.unicode });
    this.#groups = groupsIn(tree);
    this.groupNames = [null, ...this.#groups.map(({ name }) => name)];
    this.#slotCount = this.#groups.length * 2;
    this.#first = this.#either(tree.alternatives, MATCHED, false);
  }

  /** From left to right, as with the flag `g`. Throws a `RangeError` if there is too much to go back to. */
  *matchesIn(text: string, meter: Meter): Generator<Match> {
    for (const match of this.progressIn(text, meter)) if (match) yield match;
  }

  /** The same, with an empty item wherever much was tried in vain, at which the caller can pause. */
  *progressIn(text: string, meter: Meter): Generator<Match | undefined> {
    const slots = new Array<number>(this.#slotCount).fill(-1);
    const search: Search = {
      text,
      meter,
      at: 0,
      steps: slots.length,
      hasReported: false,
      slots,
      trail: [],
      choices: [],
    };
    for (let start = 0; start <= text.length; ) {
      search.at = start;
      const isFound = run(this.#first, search);
      const end = isFound ? search.at : start;
      if (isFound) {
        meter(search.steps + slots.length);
        search.steps = 0;
        const groups = this.#groups.map((_, index) => captured(index * 2, search));
        yield { start, end, texts: [text.slice(start, end), ...groups] };
        search.choices = [];
        undo(0, search);
      } else if (this.#flags.sticky) break;
      else if (search.hasReported) yield undefined;
      search.hasReported = false;
      start = end > start ? end : start + this.#widthAt(start, text);
    }
    meter(search.steps);
  }

  #widthAt(index: number, text: string): number {
    return this.#flags.unicode && (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  }

  /** A lookbehind reads backward. */
  #either(alternatives: readonly AST.Alternative[], next: State, isBackward: boolean): State {
    return alternatives
      .map(({ elements }) =>
        (isBackward ? elements : elements.toReversed()).reduce(
          (rest, element) => this.#element(element, rest, isBackward),
          next,
        ),
      )
      .reduceRight((second, first) => (search) => choose(first, second, search));
  }

  #element(node: AST.Element, next: State, isBackward: boolean): State {
    switch (node.type) {
      case "Group":
        return this.#either(node.alternatives, next, isBackward);
      case "CapturingGroup":
        return this.#capture(node, next, isBackward);
      case "Quantifier":
        return this.#repeat(node, next, isBackward);
      case "Backreference":
        return this.#backreference(node, next, isBackward);
      case "Assertion":
        return "alternatives" in node ? this.#lookaround(node, next) : this.#native(node.raw, next, false);
      case "Character": {
        const hex = node.value.toString(16).padStart(4, "0");
        return this.#native(this.#flags.unicode ? `\\u{${hex}}` : `\\u${hex}`, next, isBackward);
      }
      default:
        return this.#native(node.raw, next, isBackward);
    }
  }

  #native(source: string, next: State, isBackward: boolean): State {
    const native = new RegExp(source, `${this.#flags.raw.replace(/[dgy]/g, "")}y`);
    return (search) => {
      const from = isBackward ? search.at - this.#widthAt(search.at - 2, search.text) : search.at;
      native.lastIndex = from;
      if (from < 0 || !native.test(search.text)) return undefined;
      search.at = isBackward ? from : native.lastIndex;
      return next;
    };
  }

  #capture(group: AST.CapturingGroup, next: State, isBackward: boolean): State {
    const [slot, entry] = [this.#slotOf(group), this.#slotCount++];
    const close: State = (search) => {
      write(slot, search.slots[entry] as number, search);
      write(slot + 1, search.at, search);
      return next;
    };
    const inside = this.#either(group.alternatives, close, isBackward);
    return (search) => {
      write(entry, search.at, search);
      return inside;
    };
  }

  #slotOf(group: AST.CapturingGroup): number {
    return this.#groups.indexOf(group) * 2;
  }

  #repeat({ element, min, max, greedy }: AST.Quantifier, next: State, isBackward: boolean): State {
    const [count, entry] = [this.#slotCount++, this.#slotCount++];
    const [firstGroup, ...otherGroups] = groupsIn(element);
    const firstSlot = firstGroup ? this.#slotOf(firstGroup) : 0;
    const endSlot = firstGroup ? firstSlot + 2 + otherGroups.length * 2 : 0;
    const decide = (done: number, search: Search): State => {
      write(count, done, search);
      if (done >= max) return next;
      if (done < min) return round;
      return greedy ? choose(round, next, search) : choose(next, round, search);
    };
    const afterRound: State = (search) => {
      const done = search.slots[count] as number;
      // A round that is not needed must read something, or the rounds would never end.
      return done >= min && search.at === search.slots[entry] ? undefined : decide(done + 1, search);
    };
    const inside = this.#element(element, afterRound, isBackward);
    const round: State = (search) => {
      write(entry, search.at, search);
      for (let slot = firstSlot; slot < endSlot; slot++) write(slot, -1, search);
      search.steps += endSlot - firstSlot;
      return inside(search);
    };
    return (search) => decide(0, search);
  }

  #backreference({ resolved }: AST.Backreference, next: State, isBackward: boolean): State {
    const slot = this.#slotOf(resolved as AST.CapturingGroup);
    const fold = (text: string): string => (this.#flags.ignoreCase ? text.toUpperCase() : text);
    return (search) => {
      const wanted = captured(slot, search);
      const from = isBackward ? search.at - wanted.length : search.at;
      search.steps += wanted.length;
      search.at = isBackward ? from : from + wanted.length;
      return from >= 0 && fold(search.text.slice(from, from + wanted.length)) === fold(wanted)
        ? next
        : undefined;
    };
  }

  #lookaround({ alternatives, kind, negate }: AST.LookaroundAssertion, next: State): State {
    const inside = this.#either(alternatives, MATCHED, kind === "lookbehind");
    return (search) => {
      const { at, choices } = search;
      search.choices = [];
      const isFound = run(inside, search);
      search.at = at;
      search.choices = choices;
      return isFound === negate ? undefined : next;
    };
  }
}

function groupsIn(node: AST.Node): AST.CapturingGroup[] {
  if (node.type === "Quantifier") return groupsIn(node.element);
  if (!("alternatives" in node)) return [];
  const inner = node.alternatives.flatMap(({ elements }) => elements.flatMap(groupsIn));
  return node.type === "CapturingGroup" ? [node, ...inner] : inner;
}

/** If no way leads to a match, the slots are left as they were. */
function run(first: State, search: Search): boolean {
  const { trail, choices } = search;
  const trailLength = trail.length;
  for (let state: State | undefined = first; state !== MATCHED; ) {
    if (++search.steps >= STEPS_IN_A_REPORT) {
      search.meter(search.steps);
      search.steps = 0;
      search.hasReported = true;
      if (trail.length + choices.length > MAX_REMEMBERED) throw new RangeError("the text is too long for it");
    }
    state = state(search);
    if (state) continue;
    const choice = choices.pop();
    undo(choice?.trailLength ?? trailLength, search);
    if (!choice) return false;
    search.at = choice.at;
    state = choice.state;
  }
  return true;
}

function choose(first: State, second: State, { choices, at, trail }: Search): State {
  choices.push({ state: second, at, trailLength: trail.length });
  return first;
}

function write(slot: number, value: number, { slots, trail }: Search): void {
  trail.push(slot, slots[slot] as number);
  slots[slot] = value;
}

function undo(trailLength: number, { slots, trail }: Search): void {
  while (trail.length > trailLength) {
    const value = trail.pop() as number;
    slots[trail.pop() as number] = value;
  }
}

/** A group in a lookbehind has its end first. */
function captured(slot: number, { text, slots }: Search): string {
  return text.substring(slots[slot] as number, slots[slot + 1]);
}
