import type { ReactNode } from "react";
import { Link } from "wouter";
import { itemAddress } from "../address";
import { number } from "../format";

export function EntityLink({ urn }: { urn: string }) {
  return (
    <Link className="urn" href={itemAddress("entities", urn)}>
      {urn}
    </Link>
  );
}

/** Names the run that wrote a value. A value without one was edited by hand. */
export function Writer({ runId }: { runId: string | null }) {
  return runId === null ? (
    "a hand edit"
  ) : (
    <>
      run <Link href={itemAddress("runs", runId)}>{runId}</Link>
    </>
  );
}

export function Json({ value }: { value: unknown }) {
  return <pre tabIndex={0}>{JSON.stringify(value, null, 2)}</pre>;
}

/** Labelled values. Those that are null or undefined are left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(of).map(
        ([label, value]) =>
          value != null && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export interface Count {
  name: string;
  count: number;
}

export function Counts({ counts }: { counts: Count[] }) {
  const most = Math.max(...counts.map(({ count }) => count));
  return (
    <ul className="counts">
      {counts.map(({ name, count }) => (
        <li key={name}>
          <span>{name}</span>
          <svg aria-hidden>
            <rect width={`${(100 * count) / most}%`} height="100%" rx="3" />
          </svg>
          <b>{number(count)}</b>
        </li>
      ))}
    </ul>
  );
}
