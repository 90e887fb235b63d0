import { TwosidedError } from "@twosided/core-math";
import { fromBytes, sha256, type Part } from "@twosided/core-math/node";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { toValue } from "./protocol";

/** A part of this many bytes is stored apart from its job, under its hash. */
const BLOB_BYTES = 1024;

/** A part's bytes, or their hash. */
const linkSchema = z.strictObject({
  content: z.union([
    z.custom<Uint8Array>((bytes) => bytes instanceof Uint8Array),
    z.hash("sha256"),
  ]),
  isShared: z.boolean(),
});
type Link = z.output<typeof linkSchema>;

const nodeSchema = z.strictObject({
  body: z.unknown(),
  as: z.enum(["model", "Map", "Set", "Date"]).optional(),
  children: z.array(z.tuple([z.union([z.string(), z.int()]), linkSchema])),
});
type Node = z.output<typeof nodeSchema>;

export interface Blob {
  hash: string;
  bytes: Buffer;
}

/** A part, and the blobs that it needs. */
interface Encoded {
  link: Link;
  blobs: Blob[];
}

/** Makes a function that encodes one batch's inputs, each shared part once. */
export function inputEncoder(): (input: Part) => { input: string; blobs: Blob[] } {
  const shared = new Map<Part, Encoded>();

  function encode(part: Part): Encoded {
    const known = shared.get(part);
    if (known) return known;
    const children = part.children.map(([key, child]) => ({ key, ...encode(child) }));
    const blobs = [...new Set(children.flatMap((child) => child.blobs))];
    const node: Node = { body: part.body, as: part.as, children: [] };
    for (const { key, link } of children) node.children.push([key, link]);
    const bytes = toValue("An array in a job's input", node);
    const content = bytes.length < BLOB_BYTES ? bytes : sha256(bytes);
    if (typeof content === "string") blobs.push({ hash: content, bytes });
    const encoded = { link: { content, isShared: part.id !== undefined }, blobs };
    if (encoded.link.isShared) shared.set(part, encoded);
    return encoded;
  }

  return (part) => {
    const { link, blobs } = encode(part);
    return { input: toValue("A job", link).toString("base64"), blobs };
  };
}

/** The server has lost a blob, which its study will send again. */
export class MissingBlob extends Error {}

/** A worker's copies of blobs. Each is fetched once, for as long as there is room for it. */
export class BlobCache {
  readonly #nodes: LRUCache<string, { node: Node; size: number }, string>;

  constructor(
    maxBytes: number,
    fetchBlob: (study: string, hash: string) => Promise<Buffer | null>,
  ) {
    let lastFetch: Promise<unknown> = Promise.resolve();
    this.#nodes = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ size }) => size,
      ignoreFetchAbort: true,
      async fetchMethod(hash, _stale, { context: study }) {
        // One at a time, or the server would hold a copy of the whole input for every worker.
        const fetching = lastFetch.then(() => fetchBlob(study, hash));
        lastFetch = fetching.catch(() => {});
        const bytes = await fetching;
        if (!bytes) throw new MissingBlob();
        if (sha256(bytes) !== hash)
          throw new TwosidedError("worker-failed", "A job's input was damaged on the queue.");
        return { node: nodeSchema.parse(fromBytes(bytes)), size: bytes.length };
      },
    });
  }

  /** A job's input, from what {@link inputEncoder} made of it. */
  decode(study: string, input: string): Promise<Part> {
    const shared = new Map<string, Promise<Part>>();
    const used = new Set<unknown>();

    const build = async ({ content }: Link, id?: string): Promise<Part> => {
      const { body, as, children } =
        typeof content === "string"
          ? (await this.#nodes.forceFetch(content, { context: study })).node
          : nodeSchema.parse(fromBytes(content));
      // Two arrays that merely have the same content must stay two.
      const ownBody = used.has(body) ? structuredClone(body) : body;
      used.add(body);
      const parts = await Promise.all(children.map(([, child]) => follow(child)));
      return { body: ownBody, as, id, children: children.map(([key], i) => [key, parts[i]]) };
    };

    const follow = (link: Link): Promise<Part> => {
      if (!link.isShared) return build(link);
      const id = typeof link.content === "string" ? link.content : sha256(link.content);
      const part = shared.get(id) ?? build(link, id);
      shared.set(id, part);
      return part;
    };

    return follow(linkSchema.parse(fromBytes(Buffer.from(input, "base64"))));
  }
}
