/** Where one term's postings lie among the packed bytes. */
export interface PostingList {
  start: number;
  end: number;
  /** How far the list can grow without moving. */
  limit: number;
  lastDocId: number;
}

export type PostingVisitor = (docId: number, frequency: number) => void;

const MAX_POSTING_BYTES = 10;

/**
 * The postings of all terms in one buffer, at some 2 bytes each where a `Map` takes 40.
 * A posting is two variable-length numbers: the gap from the document id before, and the term's frequency.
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

  /** Ids must come in rising order. A list that is full moves to the end, with as much room again. */
  append(list: PostingList, docId: number, frequency: number): void {
    const gap = docId - list.lastDocId;
    if (list.end + lengthOf(gap) + lengthOf(frequency) > list.limit) this.#move(list);
    list.end = this.#write(this.#write(list.end, gap), frequency);
    list.lastDocId = docId;
  }

  forEach({ start, end }: PostingList, visit: PostingVisitor): void {
    const bytes = this.#bytes;
    let docId = 0;
    let isGap = true;
    let number = 0;
    let shift = 0;
    for (let index = start; index < end; index++) {
      const byte = bytes[index] ?? 0;
      number |= (byte & 0x7f) << shift;
      shift += 7;
      if (byte > 0x7f) continue;
      if (isGap) docId += number;
      else visit(docId, number);
      isGap = !isGap;
      number = 0;
      shift = 0;
    }
  }

  hasAny(list: PostingList, isKept: Uint8Array): boolean {
    let hasAny = false;
    this.forEach(list, (docId) => {
      hasAny ||= isKept[docId] === 1;
    });
    return hasAny;
  }

  /** Moves the lists to new postings, side by side in this order, with only the documents that are kept. */
  packed(lists: Iterable<PostingList>, isKept: Uint8Array): Postings {
    const packed = new Postings();
    packed.#reserve(this.#end);
    for (const list of lists) {
      const copy = { start: packed.#end, end: packed.#end, limit: this.#end, lastDocId: 0 };
      this.forEach(list, (docId, frequency) => {
        if (isKept[docId]) packed.append(copy, docId, frequency);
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
