import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { itemAddress } from "../address";
import { hasCode } from "../api/client";
import { DialogButton } from "../ui/DialogButton";
import { Field } from "../ui/fields";
import { Dialog, useOverlays } from "../ui/Overlays";
import { Loaded, Problem } from "../ui/states";
import { type Action, restoreEntity } from "./actions";
import { CsvButton } from "./CsvButton";
import type { Report } from "./describe";
import { ImpactView } from "./ImpactView";

interface Props {
  title: string;
  /** What the button says. */
  verb: string;
  action: Action;
  onApplied?: (() => void) | undefined;
  /** Controls that change the action. */
  children?: ReactNode;
}

/** Previews an action, and applies exactly the plan that is on the screen. */
export function ImpactDialog({ title, verb, action, onApplied, children }: Props) {
  const { show, notify } = useOverlays();
  const [reason, setReason] = useState("");
  const [changed, setChanged] = useState(false);

  // Never refreshed in the background: the plan must not change under a reader who has already checked it.
  const preview = useQuery({
    queryKey: ["preview", ...action.key],
    queryFn: () => action.send({ dryRun: true }),
    staleTime: Infinity,
    gcTime: 0,
  });
  const report = preview.isSuccess && !preview.isFetching ? preview.data : undefined;

  const previewAgain = () => {
    setChanged(true);
    void preview.refetch();
  };

  const apply = useMutation({
    mutationFn: (plan: string) => action.send({ dryRun: false, options: { plan, reason: reason.trim() || null } }),
    onSuccess: (applied) => {
      show(null);
      notify(<Applied report={applied} />);
      onApplied?.();
    },
    onError: (error) => {
      if (isOutdated(error)) previewAgain();
    },
  });

  const loadWhole = async () => {
    const whole = await action.send({ dryRun: true, whole: true });
    if (whole.plan === report?.plan) return whole;
    previewAgain();
    return undefined;
  };

  const buttons = (
    <>
      {!isOutdated(apply.error) && <Problem error={apply.error} />}
      {report && (
        <>
          <p className={report.irreversible ? "verdict danger" : "verdict"}>
            {report.irreversible ? "This cannot be undone." : "This destroys nothing."}
          </p>
          <CsvButton load={loadWhole} />
          <button
            className={report.irreversible ? "button danger" : "button"}
            disabled={apply.isPending || report.blockers.length > 0}
            onClick={() => apply.mutate(report.plan)}
          >
            {apply.isPending ? "Applying…" : `${verb}${report.irreversible ? " for good" : ""}`}
          </button>
        </>
      )}
    </>
  );

  return (
    <Dialog title={title} busy={apply.isPending} buttons={buttons}>
      {changed && (
        <p className="notice" role="alert" ref={reveal}>
          <strong>The impact has changed since the preview.</strong> Nothing was applied. Check the new impact below.
        </p>
      )}
      {children && (
        <fieldset className="options" aria-label="Options" disabled={apply.isPending}>
          {children}
        </fieldset>
      )}
      <Loaded query={preview}>
        {(shown) => (
          <div aria-busy={preview.isFetching}>
            <ImpactView report={shown} />
          </div>
        )}
      </Loaded>
      <Field label="Reason" placeholder="Optional. It is kept in the audit log." value={reason} onChange={setReason} />
    </Dialog>
  );
}

// A blocker that has appeared since the preview is a new impact too.
function isOutdated(error: unknown): boolean {
  return hasCode(error, "PLAN_CHANGED") || hasCode(error, "BLOCKED");
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}

function Applied({ report }: { report: Report }) {
  const id = report.operation?.id;
  return (
    <>
      <p>
        <strong>Applied.</strong> {report.summary}{" "}
        {id && <Link href={itemAddress("operations", id)}>See the record</Link>}
      </p>
      {id && <UndoButton operation={id} report={report} />}
    </>
  );
}

/** Undoes an operation if it was a soft delete, and is not shown for any other. */
export function UndoButton({
  operation,
  report,
}: {
  operation: string;
  report: { __typename: string; mode?: string } | null;
}) {
  if (report?.mode !== "SOFT") return null;
  const dialog = (
    <ImpactDialog title="Undo the soft delete" verb="Restore" action={restoreEntity({ input: { operation } })} />
  );
  return (
    <DialogButton needs="WRITER" dialog={dialog}>
      Undo…
    </DialogButton>
  );
}
