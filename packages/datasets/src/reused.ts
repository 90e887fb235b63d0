/**
 * Lends one buffer over and over, as a fresh one for each block keeps the garbage collector busy.
 * It is not cleared, is valid until the next loan, and is let go once it is no longer asked for.
 */
export function reusedBuffer(): (bytes: number) => ArrayBuffer {
  let kept: WeakRef<ArrayBuffer> | undefined;
  return (bytes) => {
    let buffer = kept?.deref();
    if (!buffer || buffer.byteLength < bytes)
      kept = new WeakRef((buffer = new ArrayBuffer(Math.ceil(1.25 * bytes))));
    return buffer;
  };
}
