// Form controls, whose values their callers hold.

import type { VNode } from "preact";
import { useState } from "preact/hooks";

interface ChoiceProps<T> {
  label: string;
  value: T;
  /** Each value with its text. */
  options: readonly (readonly [T, string])[];
  onChange(value: T): void;
}

export function Select<const T>({ label, value, options, onChange }: ChoiceProps<T>): VNode {
  return (
    <select
      aria-label={label}
      value={options.findIndex(([option]) => option === value)}
      onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex][0])}
    >
      {options.map(([, text], i) => (
        <option key={i} value={i}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Segments<T>({ label, value, options, onChange }: ChoiceProps<T>): VNode {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}

interface NumberProps {
  label: string;
  value: number | undefined;
  placeholder?: string;
  min?: number;
  max?: number;
  whole?: boolean;
  /** Called on Enter or on leaving the field, and only with a number in range or, for an empty field, nothing. */
  onChange(value: number | undefined): void;
}

export function NumberField({ label, value, whole, onChange, ...limits }: NumberProps): VNode {
  // A live run redraws the page, which must not wipe what is being typed.
  const [typed, setTyped] = useState<string>();
  return (
    <input
      type="number"
      aria-label={label}
      step={whole ? 1 : "any"}
      max={whole ? Number.MAX_SAFE_INTEGER : undefined}
      {...limits}
      value={typed ?? (value === undefined || whole ? (value ?? "") : +value.toPrecision(6))}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      // Enter is the end of typing, and gives the keys back to the page.
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.reportValidity() && currentTarget.blur()}
      onBlur={() => setTyped(undefined)}
      onChange={({ currentTarget }) => {
        if (!currentTarget.reportValidity()) return;
        setTyped(undefined);
        onChange(currentTarget.value === "" ? undefined : currentTarget.valueAsNumber);
      }}
    />
  );
}

export function FeatureSearch({
  among,
  value,
  onChange,
}: {
  among: number;
  value: string;
  onChange(text: string): void;
}): VNode {
  return (
    <input
      type="search"
      aria-label="Find a feature"
      placeholder={`Find one of ${among}`}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

/** Browsers give the clipboard only to pages on localhost or https, so elsewhere there is no button. */
export function CopyButton({ text, disabled }: { text(): string; disabled?: boolean }): VNode | null {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return isSecureContext ? (
    <button disabled={disabled} onClick={copy}>
      {copied ? "Copied" : "Copy link"}
    </button>
  ) : null;
}

export function named<T extends string>(names: readonly T[]): [T, string][] {
  return names.map((name) => [name, name]);
}

export function count(value: number): string {
  return value.toLocaleString("en");
}

export function download(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
