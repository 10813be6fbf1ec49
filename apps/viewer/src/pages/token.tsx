// Asks for the server's token, when a link came without one or with a wrong one.

import type { VNode } from "preact";
import { Notice } from "../parts/notice.tsx";
import { offerToken } from "../token.ts";

export function TokenPage({ refusal }: { refusal?: string }): VNode {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const given = String(new FormData(event.currentTarget as HTMLFormElement).get("token")).trim();
    offerToken(new URLSearchParams(given.split(/[#?]/)[1]).get("token") ?? given);
  };
  return (
    <Notice title={refusal ? "The server refused this token" : "This server needs its token"}>
      <p>
        Open the link that <code>elsewise link</code> prints, or paste it here. The token is also in{" "}
        <code>~/.elsewise/token</code>. A browser forgets it when a study is opened there.
      </p>
      <form class="row" onSubmit={submit}>
        <input
          name="token"
          type="password"
          aria-label="Token or link"
          placeholder="Token or link"
          autoComplete="off"
          required
        />
        <button class="primary">Connect</button>
      </form>
    </Notice>
  );
}
