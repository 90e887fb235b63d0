import { sharesMemory } from "#platform";

interface TypedArrayType<Values> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer): Values;
}

/** A zeroed array that a team's threads all see. Without shared memory, it is an ordinary one. */
export function sharedArray<Values>(type: TypedArrayType<Values>, length: number): Values {
  const Memory = sharesMemory ? SharedArrayBuffer : ArrayBuffer;
  return new type(new Memory(length * type.BYTES_PER_ELEMENT) as ArrayBuffer);
}

/** A copy of the values in a {@link sharedArray}. */
export function sharedCopy<Values extends { set(values: ArrayLike<number>): void }>(
  type: TypedArrayType<Values>,
  values: ArrayLike<number>,
): Values {
  const copy = sharedArray(type, values.length);
  copy.set(values);
  return copy;
}
