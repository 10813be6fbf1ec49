// A button that has the server make a file, and says so if it cannot.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { download } from "../parts/controls.tsx";

interface SaveProps {
  label: string;
  title: string;
  make(): Promise<{ name: string; text: string; type: string }>;
}

export function SaveButton({ label, title, make }: SaveProps): VNode {
  const [{ making, problem }, setState] = useState<{ making?: boolean; problem?: string }>({});
  const save = async (): Promise<void> => {
    setState({ making: true });
    try {
      const { name, text, type } = await make();
      download(name, new Blob([text], { type }));
      setState({});
    } catch (error) {
      setState({ problem: (error as Error).message });
    }
  };
  return (
    <>
      {problem && (
        <span class="bad" role="alert">
          {problem}
        </span>
      )}
      <button title={title} disabled={making} onClick={save}>
        {making ? "Saving…" : label}
      </button>
    </>
  );
}
