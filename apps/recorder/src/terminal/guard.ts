// Keeps users' text from steering the terminal. Whatever any command prints passes through here.

/** Stands for the escape byte in the command's own sequences. No file can hold it, since each process draws its own. */
const OWN_ESCAPE = `\0${Math.random().toString(36).slice(2)}\0`;
const CONTROLS = new RegExp(`${OWN_ESCAPE}|(?![\\t\\n]|\\r\\n)\\p{Cc}`, "gu");

/** Lets the escape sequences in `text` through. It must hold nothing that a user wrote. */
export function trusted(text: string): string {
  return text.replaceAll("\x1b", OWN_ESCAPE);
}

/** From now on the stream shows a control character as JSON spells it, so that a line of JSON keeps its value. */
export function guard(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream) as (chunk: string | Uint8Array, ...rest: unknown[]) => boolean;
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    // Bytes that go down a pipe are a program's messages, not text.
    if (typeof chunk !== "string" && !stream.isTTY) return write(chunk, ...rest);
    const text = typeof chunk === "string" ? chunk : Buffer.from(chunk).toString();
    return write(text.replace(CONTROLS, shown), ...rest);
  };
}

function shown(control: string): string {
  return control === OWN_ESCAPE ? "\x1b" : `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
