// A button that has the server make a file, and says so if it cannot.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { download } from "./controls.tsx";

export interface SavedFile {
  name: string;
  content: BlobPart;
  type: string;
}

interface SaveProps {
  label: string;
  /** Tells it from others with the same label, for those who cannot see where it is. */
  of?: string;
  title: string;
  make(): Promise<SavedFile>;
}

export function SaveButton({ label, of, title, make }: SaveProps): VNode {
  const [{ making, problem }, setState] = useState<{ making?: boolean; problem?: string }>({});
  const save = async (): Promise<void> => {
    setState({ making: true });
    try {
      const { name, content, type } = await make();
      download(name, new Blob([content], { type }));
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
      <button aria-label={of && `${label}: ${of}`} title={title} disabled={making} onClick={save}>
        {making ? "Saving…" : label}
      </button>
    </>
  );
}
