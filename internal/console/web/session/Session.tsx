import { Fragment, type ReactNode, useCallback, useEffect, useState } from "react";
import { type Access, checkAccess } from "./api";
import { SignIn } from "./SignIn";
import { savedToken, saveToken, saveTokenFromLink } from "./token";

interface Props {
  /** The page. It calls `recheck` when the server refuses one of its requests. */
  children: (recheck: () => void) => ReactNode;
}

/** Shows the page once the server accepts this browser, and the sign-in form until then. */
export function Session({ children }: Props) {
  const [state, setState] = useState<{ access: Access; token: string | null }>();

  const recheck = useCallback(() => {
    void checkAccess().then((access) => {
      setState({ access, token: savedToken() });
    });
  }, []);

  useEffect(() => {
    const followLink = () => {
      saveTokenFromLink();
      recheck();
    };
    followLink();
    // A link pasted into a tab that already shows the page changes only the fragment.
    addEventListener("hashchange", followLink);
    return () => {
      removeEventListener("hashchange", followLink);
    };
  }, [recheck]);

  if (!state) return null;
  // The key starts the page afresh under another token, which may have another role.
  if (state.access === "granted") return <Fragment key={state.token}>{children(recheck)}</Fragment>;

  let problem;
  if (state.access === "unreachable") problem = "The server does not answer. Is it still running?";
  else if (state.token) problem = "The server does not accept that token.";
  return (
    <SignIn
      problem={problem}
      onSubmit={(token) => {
        saveToken(token);
        recheck();
      }}
    />
  );
}
