import { useEditorContext, useExecutionContext } from "@graphiql/react";
import { findReport, parseObject } from "./report";

/**
 * Says whether the report above it was applied. After a dry run, its button does
 * what one would do by hand: it copies the plan to the variables and runs the
 * operation that takes it.
 */
export function ApplyBar() {
  const editors = useEditorContext({ nonNull: true });
  const execution = useExecutionContext({ nonNull: true });
  const { tabs, activeTabIndex, queryEditor, variableEditor } = editors;

  const report = findReport(tabs[activeTabIndex]?.response);
  if (!report) return null;
  if (!report.dryRun) {
    return (
      <div className="apply-bar" role="status">
        <p>
          <strong>Applied.</strong> The audit log (<code>operations</code>) has the record.
        </p>
      </div>
    );
  }

  const [operation, ...others] = (queryEditor?.operations ?? []).filter((candidate) =>
    candidate.variableDefinitions?.some(({ variable }) => variable.name.value === "plan"),
  );
  const name = operation?.name?.value;
  if (!variableEditor || !name || others.length > 0) return null;

  const apply = () => {
    const variables = { ...parseObject(variableEditor.getValue()), plan: report.plan };
    variableEditor.setValue(JSON.stringify(variables, null, 2));
    editors.setOperationName(name);
    execution.run();
  };

  const blocked = Boolean(report.blockers?.length);
  return (
    <div className="apply-bar">
      <p>
        <strong>{blocked ? "This plan is blocked." : "Nothing has changed yet."}</strong> {report.summary}
      </p>
      <button
        type="button"
        className={report.irreversible ? "button danger" : "button"}
        disabled={blocked}
        onClick={apply}
      >
        {report.irreversible ? "Apply this plan for good" : "Apply this plan"}
      </button>
    </div>
  );
}
