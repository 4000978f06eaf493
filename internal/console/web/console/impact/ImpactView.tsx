import type { ReactNode } from "react";
import { number } from "../format";
import { Counts, Facts } from "../ui/values";
import { describe, type Report } from "./describe";

/** What an operation would do, or did. */
export function ImpactView({ report }: { report: Report }) {
  const { figures, breakdowns = {}, references = {}, lists = {}, warnings = [] } = describe(report);
  return (
    <div className="impact">
      <p className="summary">{report.summary}</p>
      {report.blockers.length > 0 && (
        <div className="notice danger" role="alert">
          <strong>This is blocked.</strong>
          <ul>
            {report.blockers.map(({ message }, i) => (
              <li key={i}>{message}</li>
            ))}
          </ul>
        </div>
      )}
      {warnings.map((warning) => (
        <p key={warning} className="notice">
          {warning}
        </p>
      ))}
      <Facts of={figures} />
      <div className="breakdowns">
        {Object.entries(breakdowns).map(
          ([title, counts]) =>
            counts.length > 0 && (
              <div key={title}>
                <h3>{title}</h3>
                <Counts counts={counts} />
              </div>
            ),
        )}
      </div>
      {Object.entries(references).map(([title, { nodes, totalCount }]) => (
        <List
          key={title}
          title={title}
          total={totalCount}
          items={nodes.map(({ source, relationship, target }) => (
            <>
              {source}
              <small>
                <span className="badge">{relationship}</span> {target}
              </small>
            </>
          ))}
        />
      ))}
      {Object.entries(lists).map(([title, { nodes, totalCount }]) => (
        <List key={title} title={title} total={totalCount} items={nodes} />
      ))}
    </div>
  );
}

// Longer lists start closed, so that every heading is in view.
const shortList = 5;

function List({ title, total, items }: { title: string; total: number; items: ReactNode[] }) {
  if (total === 0) return null;
  return (
    <details open={total <= shortList}>
      <summary>
        {title} <span className="badge">{number(total)}</span>
      </summary>
      <ul className="urns">
        {items.map((item, i) => (
          <li key={i} className="urn">
            {item}
          </li>
        ))}
      </ul>
      {total > items.length && (
        <p className="muted">The CSV file has these and the other {number(total - items.length)}.</p>
      )}
    </details>
  );
}
