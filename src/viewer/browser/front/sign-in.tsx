/** What a browser sees before it is signed in. */

import { useState } from "preact/hooks";
import { type RequestError, signIn } from "./api.ts";

const SERVER = new URL(".", location.href).href.replace(/\/$/, "");

const LoginCommand = () => <code class="command">trec login --browser --server {SERVER}</code>;

export function SignedOut() {
  return (
    <main class="card">
      <h1>You are not signed in</h1>
      <p>Members of this trec server can read and search its private shares. Run this, and open the link it prints:</p>
      <LoginCommand />
      <p class="note">
        It needs a token from the server's operator. If your team uses single sign-on, use that instead.
      </p>
    </main>
  );
}

/** Waits for a press of the button, so that a link scanner which runs scripts does not spend the code. */
export function SignIn() {
  const [isSending, setSending] = useState(false);
  const [failure, setFailure] = useState<RequestError>();
  async function submit() {
    setSending(true);
    try {
      await signIn(location.hash.slice(1));
      location.replace("./");
    } catch (error) {
      setFailure(error as RequestError);
      setSending(false);
    }
  }
  if (failure?.code === "bad_sign_in") {
    return (
      <main class="card">
        <h1>This link does not work</h1>
        <p role="alert">{failure.message} Get another with:</p>
        <LoginCommand />
      </main>
    );
  }
  return (
    <main class="card">
      <h1>Sign in to trec</h1>
      <p>This browser will be able to read the private shares on {location.host}.</p>
      <button type="button" class="primary" disabled={isSending} onClick={submit}>
        Sign in
      </button>
      {failure && <p role="alert">{failure.message}</p>}
      <p class="note">The link works once. Continue only if you made it yourself.</p>
    </main>
  );
}
