import { DefaultDeserializer, serialize } from "node:v8";

/** Plain data as bytes, exactly: NaN, −0, undefined and typed arrays included. */
export const toBytes: (value: unknown) => Uint8Array = serialize;

declare module "node:v8" {
  interface DefaultDeserializer {
    _readHostObject(): ArrayBufferView;
  }
}

/** Node's own reader returns typed arrays that are windows on the bytes it was given. */
class CopyingDeserializer extends DefaultDeserializer {
  override _readHostObject(): ArrayBufferView {
    const view = super._readHostObject();
    if (!(view instanceof DataView)) return Uint8Array.prototype.slice.call(view);
    return new DataView(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));
  }
}

/** Reads what {@link toBytes} wrote. */
export function fromBytes(bytes: Uint8Array): unknown {
  const reader = new CopyingDeserializer(bytes);
  reader.readHeader();
  return reader.readValue();
}
