import { createRoot } from "react-dom/client";
import "../base.css";
import { Session } from "../session/Session";
import { App } from "./App";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/table.css";
import "./styles/values.css";
import "./styles/impact.css";
import "./styles/chart.css";

const root = document.getElementById("root");
if (!root) throw new Error("The page has no #root element.");
createRoot(root).render(<Session>{(recheck) => <App onRefused={recheck} />}</Session>);
