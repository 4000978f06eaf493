import { type ReactNode, useCallback, useEffect, useState } from "react";
import { type Access, checkAccess } from "./api";
import { SignIn } from "./SignIn";
import { savedToken, saveToken, saveTokenFromLink } from "./token";

interface Props {
  /** The page. It calls `recheck` when the server refuses one of its requests. */
  children: (recheck: () => void) => ReactNode;
}

/** Shows the page once the server accepts this browser, and the sign-in form until then. */
export function Session({ children }: Props) {
  const [state, setState] = useState<{ access: Access; hadToken: boolean }>();

  const recheck = useCallback(() => {
    void checkAccess().then((access) => {
      setState({ access, hadToken: Boolean(savedToken()) });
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
  if (state.access === "granted") return children(recheck);

  let problem;
  if (state.access === "unreachable") problem = "The server does not answer. Is it still running?";
  else if (state.hadToken) problem = "The server does not accept that token.";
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
