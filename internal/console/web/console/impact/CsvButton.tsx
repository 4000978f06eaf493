import { useState } from "react";
import { Problem } from "../ui/states";
import { saveCsv } from "./csv";
import type { Report } from "./describe";

/** `load` fetches the report with its whole lists, or gives undefined if there is nothing to save. */
export function CsvButton({ load }: { load: () => Promise<Report | undefined> }) {
  const [state, setState] = useState<Error | "busy">();
  const download = async () => {
    setState("busy");
    try {
      const report = await load();
      if (report) saveCsv(report);
      setState(undefined);
    } catch (error) {
      setState(error as Error);
    }
  };
  return (
    <>
      <button className="button plain" disabled={state === "busy"} onClick={() => void download()}>
        Download CSV
      </button>
      {state instanceof Error && <Problem error={state} />}
    </>
  );
}
