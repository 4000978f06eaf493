import { useEditorContext, useExecutionContext } from "@graphiql/react";
import { findPreview, parseObject } from "./preview";

/**
 * Appears under a dry run's report. Its button does what one would do by hand:
 * it copies the plan to the variables and runs the operation that takes it.
 */
export function ApplyBar() {
  const editors = useEditorContext({ nonNull: true });
  const execution = useExecutionContext({ nonNull: true });
  const { tabs, activeTabIndex, queryEditor, variableEditor } = editors;

  const preview = findPreview(tabs[activeTabIndex]?.response);
  const [operation, ...others] = (queryEditor?.operations ?? []).filter((candidate) =>
    candidate.variableDefinitions?.some(({ variable }) => variable.name.value === "plan"),
  );
  const name = operation?.name?.value;
  if (!preview || !variableEditor || !name || others.length > 0) return null;

  const apply = () => {
    const variables = { ...parseObject(variableEditor.getValue()), plan: preview.plan };
    variableEditor.setValue(JSON.stringify(variables, null, 2));
    editors.setOperationName(name);
    execution.run();
  };

  const blocked = Boolean(preview.blockers?.length);
  return (
    <div className="apply-bar">
      <p>
        <strong>{blocked ? "This plan is blocked." : "Nothing has changed yet."}</strong> {preview.summary}
      </p>
      <button type="button" className={preview.irreversible ? "button danger" : "button"} disabled={blocked} onClick={apply}>
        {preview.irreversible ? "Apply this plan for good" : "Apply this plan"}
      </button>
    </div>
  );
}
