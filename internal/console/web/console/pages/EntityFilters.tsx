import { useState } from "react";
import { useParams } from "../address";
import { Field } from "../ui/fields";

const fields = [
  { name: "query", label: "Name contains", example: "orders" },
  { name: "entityType", label: "Type", example: "dataset" },
  { name: "platform", label: "Platform", example: "snowflake" },
  { name: "env", label: "Environment", example: "PROD" },
  { name: "container", label: "Inside container", example: "urn:li:container:…" },
] as const;

const statuses = [
  { value: "LIVE", label: "Live" },
  { value: "DELETED", label: "Soft-deleted" },
  { value: "ANY", label: "Both" },
] as const;

type Filter = Partial<Record<(typeof fields)[number]["name"], string>>;

/** Turns the address's query into the arguments of `entities`. The API refuses an empty filter, so that becomes null. */
export function readFilters(params: Record<string, string | undefined>) {
  const given = fields.map(({ name }) => [name, params[name]?.trim()]).filter(([, value]) => value);
  return {
    filter: given.length > 0 ? (Object.fromEntries(given) as Filter) : null,
    status: statuses.find(({ value }) => value === params.status)?.value ?? "LIVE",
  };
}

export function EntityFilters() {
  const [params, setParams] = useParams();
  // What is typed but not yet applied. All else comes from the address, so Back and links fill in the form.
  const [typed, setTyped] = useState<Filter>({});
  const apply = (status = params.status) => {
    setParams({ ...typed, status });
    setTyped({});
  };
  return (
    <form
      className="filters"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        apply();
      }}
    >
      {fields.map(({ name, label, example }) => (
        <Field
          key={name}
          label={label}
          placeholder={example}
          value={typed[name] ?? params[name] ?? ""}
          onChange={(value) => setTyped({ ...typed, [name]: value })}
        />
      ))}
      <div className="field">
        <label htmlFor="status">Status</label>
        <select id="status" value={readFilters(params).status} onChange={(event) => apply(event.target.value)}>
          {statuses.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </div>
      <button className="button">Filter</button>
    </form>
  );
}
