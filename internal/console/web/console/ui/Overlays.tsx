import { createContext, type ReactNode, use, useEffect, useId, useRef, useState } from "react";

interface Controls {
  /** Shows a Dialog. With null, closes it. */
  show: (dialog: ReactNode) => void;
  /** Reports an outcome, until it is dismissed or the next dialog opens. */
  notify: (message: ReactNode) => void;
}

const Context = createContext<Controls | null>(null);

export function useOverlays(): Controls {
  const controls = use(Context);
  if (!controls) throw new Error("useOverlays needs <Overlays> around it.");
  return controls;
}

/** Holds the dialog and the message outside the page, since an action often removes the row that it started from. */
export function Overlays({ children }: { children: ReactNode }) {
  const [dialog, setDialog] = useState<ReactNode>();
  const [message, notify] = useState<ReactNode>();
  const show = (next: ReactNode) => {
    if (next) notify(null);
    setDialog(next);
  };
  return (
    <Context value={{ show, notify }}>
      {children}
      {dialog}
      <div aria-live="polite">
        {message && (
          <div className="toast">
            {message}
            <button className="link" onClick={() => notify(null)}>
              Dismiss
            </button>
          </div>
        )}
      </div>
    </Context>
  );
}

interface DialogProps {
  title: string;
  /** While a call is under way the dialog stays, so that its outcome is seen. */
  busy: boolean;
  buttons: ReactNode;
  children: ReactNode;
}

/** A native modal dialog: the browser keeps the focus inside it and closes it on Escape. */
export function Dialog({ title, busy, buttons, children }: DialogProps) {
  const { show } = useOverlays();
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    // The browser returns the focus only from a dialog that is closed, not from one that is removed.
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onCancel={(event) => busy && event.preventDefault()}
      onClose={() => show(null)}
    >
      <h2 id={id} tabIndex={-1}>
        {title}
      </h2>
      <div className="dialog-body">{children}</div>
      <footer>
        {buttons}
        <button className="button plain" disabled={busy} onClick={() => show(null)}>
          Cancel
        </button>
      </footer>
    </dialog>
  );
}
