import { setNonce } from "get-nonce";
import { createRoot } from "react-dom/client";
import "../base.css";
import { Session } from "../session/Session";
import { Playground } from "./Playground";

// GraphiQL's menus and dialogs add a style element, which the content security
// policy admits only with this response's nonce.
setNonce(document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? "");

const root = document.getElementById("root");
if (!root) throw new Error("The page has no #root element.");
createRoot(root).render(<Session>{(recheck) => <Playground onRefused={recheck} />}</Session>);
