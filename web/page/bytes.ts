// A file's bytes, for a library that reads without waiting.
//
// A browser's blocking read is a third as fast as its stream. So the library lets the stream run ahead between
// two batches, and a read blocks only when that did not suffice.

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const BLOCK_BYTES = 1 << 20;
const AHEAD_BYTES = 3 << 20;

export class Bytes {
  /** How many the library has taken. */
  taken = 0;
  readonly #file: Blob;
  #fetched = 0;
  #blocks: Uint8Array<ArrayBuffer>[] = [];
  /** Buffers are used again, since the garbage collector would let hundreds of megabytes pile up. */
  #spare: ArrayBuffer[] = [];
  #stream: ReadableStreamBYOBReader | undefined;

  constructor(file: Blob) {
    this.#file = file;
  }

  /** The same file from its start. */
  again(): Bytes {
    return new Bytes(this.#file);
  }

  /** Fills the start of `buffer`, and gives how much it filled. */
  read(buffer: Uint8Array): number {
    const block = this.#blocks.shift() ?? this.#readBlocking();
    const length = Math.min(block.length, buffer.length);
    buffer.set(block.subarray(0, length));
    if (length < block.length) this.#blocks.unshift(block.subarray(length));
    else if (this.#stream) this.#spare.push(block.buffer);
    this.taken += length;
    return length;
  }

  /** A failure is left for the blocking read to meet and report. */
  async readAhead(): Promise<void> {
    try {
      while (this.#fetched < Math.min(this.taken + AHEAD_BYTES, this.#file.size)) {
        this.#stream ??= this.#file.slice(this.#fetched).stream().getReader({ mode: "byob" });
        const { value } = await this.#stream.read(new Uint8Array(this.#spare.pop() ?? new ArrayBuffer(BLOCK_BYTES)));
        if (!value?.length) return;
        this.#blocks.push(value);
        this.#fetched += value.length;
      }
    } catch {
      this.#stream = undefined;
    }
  }

  #readBlocking(): Uint8Array<ArrayBuffer> {
    // The stream would give these bytes again.
    this.#stream?.cancel().catch(() => {});
    this.#stream = undefined;
    const block = new FileReaderSync().readAsArrayBuffer(this.#file.slice(this.#fetched, this.#fetched + BLOCK_BYTES));
    this.#fetched += block.byteLength;
    return new Uint8Array(block);
  }
}
