// An ONNX graph under construction.

export type ElementType = "float32" | "int32" | "bool" | "int64";
export type Data = Float32Array | Int32Array | Uint8Array;

/** A number is an ONNX int, and a list is ints. */
export type Attributes = Record<string, number | number[] | string | Graph>;

export interface Node {
  op: string;
  inputs: string[];
  outputs: string[];
  attributes: Attributes;
}

export interface Constant {
  name: string;
  dtype: ElementType;
  shape: number[];
  data: Data | number[];
}

export interface Port {
  name: string;
  dtype: ElementType;
  /** A string names a dimension whose length is chosen at run time. */
  shape: (number | string)[];
}

export class Graph {
  nodes: Node[] = [];
  constants: Constant[] = [];
  inputs: Port[] = [];
  outputs: Port[] = [];
  /** The multiply-adds of its matrix products, as a measure of its size. */
  products = 0;
  private names = 0;
  private readonly renamed = new Map<string, string>();

  /** A graph whose lists can change while this one's stay. */
  copy(): Graph {
    const { nodes, constants, inputs, outputs } = this;
    return Object.assign(new Graph(), this, {
      nodes: [...nodes],
      constants: [...constants],
      inputs: [...inputs],
      outputs: [...outputs],
    });
  }

  node(op: string, inputs: string[], attributes: Attributes = {}): string {
    return this.nodeWithOutputs(op, inputs, 1, attributes)[0];
  }

  nodeWithOutputs(op: string, inputs: string[], count: number, attributes: Attributes = {}): string[] {
    const outputs = Array.from({ length: count }, () => this.freshName());
    this.nodes.push({ op, inputs, outputs, attributes });
    return outputs;
  }

  constant(dtype: ElementType, shape: number[], data: Data | number[]): string {
    const name = this.freshName();
    this.constants.push({ name, dtype, shape, data });
    return name;
  }

  /** A list of shapes, axes or positions. */
  integers(values: number[]): string {
    return this.constant("int64", [values.length], values);
  }

  /** Makes a value an output. It is renamed if it can be, since an Identity node would copy it. */
  output(port: Port, value: string): void {
    const source = this.renamed.get(value) ?? value;
    if (source.startsWith("%") && this.nodes.some(({ outputs }) => outputs.includes(source))) {
      const rename = (name: string): string => (name === source ? port.name : name);
      for (const node of this.nodes) [node.inputs, node.outputs] = [node.inputs.map(rename), node.outputs.map(rename)];
      this.renamed.set(source, port.name);
    } else this.nodes.push({ op: "Identity", inputs: [source], outputs: [port.name], attributes: {} });
    this.outputs.push(port);
  }

  /** Drops whatever no output depends on. */
  prune(): void {
    const needed = new Set(this.outputs.map(({ name }) => name));
    this.nodes = this.nodes
      .toReversed()
      .filter(({ inputs, outputs }) => {
        if (!outputs.some((name) => needed.has(name))) return false;
        for (const name of inputs) needed.add(name);
        return true;
      })
      .reverse();
    this.constants = this.constants.filter(({ name }) => needed.has(name));
  }

  private freshName(): string {
    return `%${this.names++}`;
  }
}
