import type { ReactNode } from "react";
import { type Role, useCan } from "../api/viewer";
import { useOverlays } from "./Overlays";

interface Props {
  needs: Role;
  /** Without a dialog the button is disabled. */
  dialog: ReactNode;
  look?: "plain" | "primary";
  children: ReactNode;
}

/** Every action starts at one of these, which is how a role sees only the actions that it can take. */
export function DialogButton({ needs, dialog, look = "plain", children }: Props) {
  const can = useCan();
  const { show } = useOverlays();
  if (!can(needs)) return null;
  return (
    <button type="button" className={`button ${look}`} disabled={!dialog} onClick={() => show(dialog)}>
      {children}
    </button>
  );
}
