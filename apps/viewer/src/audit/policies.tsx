// Picks a policy to audit or compare: one that the run keeps, or an ONNX file.

import type { AuditRequest, PolicyInfo } from "@elsewise/client";
import type { VNode } from "preact";
import { cell } from "../cell.ts";
import { optionText } from "../inspect/policy.tsx";
import { Select } from "../parts/controls.tsx";
import { amend, route, wholeIn } from "../route.ts";

type Side = "agent" | "against";

/** By what the address calls each. They stay in this page, so a link cannot bring them along. */
const files = cell<Record<string, { name: string; onnx: Uint8Array<ArrayBuffer> } | undefined>>({});

/** Undefined leaves the choice to the server. */
export function policyOf(choice: string | undefined): AuditRequest["agent"] {
  const file = files.get()[choice ?? ""];
  return file ? { ...file, other_policy: true } : wholeIn(choice);
}

export function isLostFile(choice: string | undefined): boolean {
  return choice !== undefined && policyOf(choice) === undefined;
}

export function PolicyPicker({ side, label, kept }: { side: Side; label: string; kept: PolicyInfo[] }): VNode {
  const chosen = route.use()[side];
  const options: [string | undefined, string][] = [
    [undefined, side === "agent" ? "The latest" : "The earliest"],
    ...kept.map((policy): [string, string] => [String(policy.version), optionText(policy)]),
    ...Object.entries(files.use()).map(([key, file]): [string, string] => [key, file?.name ?? key]),
  ];
  if (chosen !== undefined && !options.some(([value]) => value === chosen)) options.push([chosen, chosen]);
  const open = async (input: HTMLInputElement): Promise<void> => {
    const [file] = input.files ?? [];
    if (!file) return;
    const key = `${file.name} (${Object.keys(files.get()).length + 1})`;
    files.set({ ...files.get(), [key]: { name: file.name, onnx: new Uint8Array(await file.arrayBuffer()) } });
    input.value = "";
    amend({ [side]: key });
  };
  return (
    <span class="policy-picker">
      <label>
        {label}
        <Select label={label} value={chosen} options={options} onChange={(value) => amend({ [side]: value })} />
      </label>
      <label class="file">
        ONNX file…
        <input
          type="file"
          accept=".onnx"
          aria-label={`${label}: an ONNX file`}
          onChange={({ currentTarget }) => open(currentTarget)}
        />
      </label>
    </span>
  );
}
