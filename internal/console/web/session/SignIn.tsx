import { useState } from "react";
import "./sign-in.css";

interface Props {
  problem: string | undefined;
  onSubmit: (token: string) => void;
}

export function SignIn({ problem, onSubmit }: Props) {
  const [token, setToken] = useState("");
  return (
    <main className="sign-in">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit(token.trim());
        }}
      >
        <h1>Sign in to Winnow</h1>
        <p>
          The token is in the file <code>admin-token</code> in the server’s data folder, or in{" "}
          <code>WINNOW_ADMIN_TOKEN</code> if the server was started with that.
        </p>
        <label htmlFor="token">Token</label>
        <input
          id="token"
          type="password"
          autoComplete="off"
          autoFocus
          required
          value={token}
          onChange={(event) => {
            setToken(event.target.value);
          }}
        />
        {problem && <p role="alert">{problem}</p>}
        <button className="button">Sign in</button>
      </form>
    </main>
  );
}
