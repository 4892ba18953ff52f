import type { AST } from "@eslint-community/regexpp";
import { maxBy, sumBy } from "es-toolkit";
import { type Atom, asBytes, asciiOf, isAtom } from "./atoms.js";

// A sieve finds the lines that may match in a file's bytes, so that the others are never decoded. It is a choice of
// short runs of characters, one of which every match holds. With no repeat in it, it takes linear time.

/** A pattern over bytes, and a measure of how seldom text has it. */
interface Piece {
  readonly source: string;
  readonly rarity: number;
}

const MAX_RUN = 12;
const MAX_CHOICES = 32;

/** For UTF-8 that is read as Latin-1. Where a match needs no certain character, it passes every line. */
export function sieveFor({ alternatives }: AST.Pattern, flags: string): RegExp {
  const choices = neededByAny(alternatives, flags) ?? [];
  return new RegExp(choices.map(({ source }) => source).join("|"), "g");
}

function neededByAny(alternatives: readonly AST.Alternative[], flags: string): Piece[] | undefined {
  const needed = alternatives.map(({ elements }) => neededBySequence(elements, flags));
  const choices = needed.flatMap((pieces) => pieces ?? []);
  return needed.includes(undefined) || choices.length > MAX_CHOICES ? undefined : choices;
}

function neededBySequence(elements: readonly AST.Element[], flags: string): Piece[] | undefined {
  const runs: Piece[][] = [[]];
  const inGroups: Piece[][] = [];
  for (const node of elements) {
    const { element, min, max } = node.type === "Quantifier" ? node : { element: node, min: 1, max: 1 };
    const piece = isAtom(element) ? pieceFor(element, flags) : undefined;
    const repeated = piece ? new Array<Piece>(Math.min(min, MAX_RUN)).fill(piece) : [];
    runs.at(-1)?.push(...repeated);
    // After a repeat of unknown length, a run goes on from its last rounds.
    if (repeated.length !== max) runs.push(repeated);
    const isNeededGroup = min > 0 && "alternatives" in element && !("negate" in element && element.negate);
    const inGroup = isNeededGroup && neededByAny(element.alternatives, flags);
    if (inGroup) inGroups.push(inGroup);
  }
  const candidates = [...runs.filter(({ length }) => length > 0).map((run) => [joined(run)]), ...inGroups];
  return maxBy(candidates, (choices) => Math.min(...choices.map(({ rarity }) => rarity)));
}

function joined(run: readonly Piece[]): Piece {
  const start = run.slice(0, MAX_RUN);
  return { source: start.map(({ source }) => source).join(""), rarity: sumBy(start, ({ rarity }) => rarity) };
}

function pieceFor(atom: Atom, flags: string): Piece | undefined {
  if (isWithinAscii(atom)) {
    const members = asciiOf(atom, flags);
    return { source: `[${asBytes(members)}]`, rarity: 1 / Math.sqrt(members.length || 1) };
  }
  const forms = atom.type === "Character" ? storedForms(String.fromCodePoint(atom.value), flags) : undefined;
  const sources = forms?.map((form) => asBytes(Buffer.from(form).toString("latin1")));
  return sources && { source: `(?:${sources.join("|")})`, rarity: 1 };
}

function isWithinAscii(node: AST.Node): boolean {
  if (node.type === "Character") return node.value < 128;
  if (node.type === "CharacterClassRange") return isWithinAscii(node.max);
  if (node.type === "CharacterClass") return !node.negate && node.elements.every(isWithinAscii);
  return node.raw === "\\d";
}

/** Nothing where a file may spell it in more ways: with a separate accent, or in a third case, as Greek has. */
function storedForms(character: string, flags: string): string[] | undefined {
  if (character.normalize("NFD") !== character || /\p{M}/u.test(character)) return undefined;
  if (!flags.includes("i") || /\P{Cased}/u.test(character)) return [character];
  return /[\u0400-\u04ff]/.test(character) ? [character.toLowerCase(), character.toUpperCase()] : undefined;
}
