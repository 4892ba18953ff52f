/** Where one term's postings lie among the packed bytes. */
export interface PostingList {
  start: number;
  end: number;
  /** How far the list can grow without moving. */
  limit: number;
  lastSlot: number;
}

export type PostingVisitor = (slot: number, field: number, count: number) => void;

const FIELD_BITS = 2;
const MAX_POSTING_BYTES = 10;

export function emptyList(): PostingList {
  return { start: 0, end: 0, limit: 0, lastSlot: 0 };
}

/**
 * The postings of all terms in one buffer, at some 2 bytes each where a `Map` takes 40.
 * A posting is two variable-length numbers: the step from the slot before, and the count with the field.
 */
export class Postings {
  #bytes: Uint8Array;
  #end: number;

  constructor(bytes: Uint8Array = new Uint8Array()) {
    this.#bytes = bytes;
    this.#end = bytes.length;
  }

  get bytes(): Uint8Array {
    return this.#bytes.subarray(0, this.#end);
  }

  /** Slots must come in rising order. A list that is full moves to the end, with as much room again. */
  append(list: PostingList, slot: number, field: number, count: number): void {
    const step = slot - list.lastSlot;
    const value = (count << FIELD_BITS) | field;
    if (list.end + lengthOf(step) + lengthOf(value) > list.limit) this.#move(list);
    list.end = this.#write(this.#write(list.end, step), value);
    list.lastSlot = slot;
  }

  forEach({ start, end }: PostingList, visit: PostingVisitor): void {
    const bytes = this.#bytes;
    let slot = 0;
    let isStep = true;
    let number = 0;
    let shift = 0;
    for (let index = start; index < end; index++) {
      const byte = bytes[index] ?? 0;
      number |= (byte & 0x7f) << shift;
      shift += 7;
      if (byte > 0x7f) continue;
      if (isStep) slot += number;
      else visit(slot, number & ((1 << FIELD_BITS) - 1), number >> FIELD_BITS);
      isStep = !isStep;
      number = 0;
      shift = 0;
    }
  }

  hasAny(list: PostingList, isKept: Uint8Array): boolean {
    let hasAny = false;
    this.forEach(list, (slot) => {
      hasAny ||= isKept[slot] === 1;
    });
    return hasAny;
  }

  /** Moves the lists to new postings, side by side in this order, with only the slots that are kept. */
  packed(lists: Iterable<readonly [term: string, PostingList]>, isKept: Uint8Array): Postings {
    const packed = new Postings();
    packed.#reserve(this.#end);
    for (const [, list] of lists) {
      const copy = { start: packed.#end, end: packed.#end, limit: this.#end, lastSlot: 0 };
      this.forEach(list, (slot, field, count) => {
        if (isKept[slot]) packed.append(copy, slot, field, count);
      });
      packed.#end = copy.end;
      copy.limit = copy.end;
      Object.assign(list, copy);
    }
    return packed;
  }

  #move(list: PostingList): void {
    const size = list.end - list.start;
    const room = 2 * size + MAX_POSTING_BYTES;
    this.#reserve(room);
    this.#bytes.copyWithin(this.#end, list.start, list.end);
    list.start = this.#end;
    list.end = list.start + size;
    list.limit = list.start + room;
    this.#end = list.limit;
  }

  /** The system gives no memory to the spare half until it is written. */
  #reserve(room: number): void {
    if (this.#end + room <= this.#bytes.length) return;
    const larger = new Uint8Array(2 * (this.#end + room));
    larger.set(this.bytes);
    this.#bytes = larger;
  }

  /** Seven bits to a byte, the lowest first. The top bit says that more follow. Returns the end. */
  #write(start: number, number: number): number {
    let index = start;
    let rest = number;
    for (; rest > 0x7f; rest >>= 7) this.#bytes[index++] = (rest & 0x7f) | 0x80;
    this.#bytes[index] = rest;
    return index + 1;
  }
}

function lengthOf(number: number): number {
  return number > 0x7f ? 1 + lengthOf(number >> 7) : 1;
}
