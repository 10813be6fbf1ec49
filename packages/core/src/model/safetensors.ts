// Plain data with typed arrays in it, as one safetensors file: the arrays are its tensors, the rest is its metadata.

const DTYPES = {
  F64: Float64Array,
  F32: Float32Array,
  U32: Uint32Array,
  I32: Int32Array,
  U16: Uint16Array,
  I16: Int16Array,
  U8: Uint8Array,
  I8: Int8Array,
};

type Tensor = InstanceType<(typeof DTYPES)[keyof typeof DTYPES]>;

interface Entry {
  dtype: keyof typeof DTYPES;
  shape: number[];
  data_offsets: [number, number];
}

/** Each tensor is named by its path in the data, such as "cases.outcomes". */
export function toSafetensors(data: object): Uint8Array {
  const tensors: [string, Tensor][] = [];
  const paths = new Map<unknown, string>();
  const json = JSON.stringify(data, function (this: unknown, key, value: unknown) {
    const path = [paths.get(this), key].filter(Boolean).join(".");
    if (typeof value === "object") paths.set(value, path);
    if (!ArrayBuffer.isView(value)) return value;
    tensors.push([path, value as Tensor]);
    return { $tensor: path };
  });
  // The format allows no gaps, so the widest elements go first and every tensor is aligned.
  tensors.sort((a, b) => b[1].BYTES_PER_ELEMENT - a[1].BYTES_PER_ELEMENT);
  let end = 0;
  const entries = tensors.map(([name, tensor]) => {
    const dtype = Object.entries(DTYPES).find(([, type]) => tensor instanceof type)?.[0];
    return [name, { dtype, shape: [tensor.length], data_offsets: [end, (end += tensor.byteLength)] }];
  });
  const header = Buffer.from(JSON.stringify({ __metadata__: { json }, ...Object.fromEntries(entries) }));
  const padding = Buffer.alloc(-header.length & 7, " ");
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length + padding.length));
  const bodies = tensors.map(([, tensor]) => new Uint8Array(tensor.buffer, tensor.byteOffset, tensor.byteLength));
  return Buffer.concat([length, header, padding, ...bodies]);
}

/** The arrays are views of `file`. */
export function fromSafetensors(file: Buffer): unknown {
  const start = 8 + Number(file.readBigUInt64LE());
  const { __metadata__: metadata, ...entries } = JSON.parse(file.toString("utf8", 8, start));
  return JSON.parse(metadata.json, (_, value) => {
    if (typeof value?.$tensor !== "string") return value;
    const { dtype, shape, data_offsets: offsets }: Entry = entries[value.$tensor];
    if (start + offsets[1] > file.length) throw new RangeError("the file is cut short");
    return new DTYPES[dtype](file.buffer as ArrayBuffer, file.byteOffset + start + offsets[0], shape[0]);
  });
}
