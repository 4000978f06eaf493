import { useState } from "react";
import { useRead } from "../api/client";
import { graphql } from "../api/graphql";
import { time } from "../format";
import { DeleteValuesDialog } from "../impact/DeleteDialog";
import { DialogButton } from "../ui/DialogButton";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { Json, Writer } from "../ui/values";

const HistoryQuery = graphql(`
  query History($urn: String!, $name: String!) {
    entity(urn: $urn, includeDeleted: true) {
      aspect(name: $name) {
        value
        history(first: 20) { value runId writtenAt }
      }
    }
  }
`);

const TimeseriesQuery = graphql(`
  query Timeseries($urn: String!, $aspect: String!, $after: String) {
    entity(urn: $urn, includeDeleted: true) {
      timeseries(aspect: $aspect, first: 10, after: $after) {
        nodes { timestamp value runId }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

interface AspectProps {
  urn: string;
  name: string;
  runId: string | null;
  writtenAt: string;
}

/** An aspect can be megabytes long, so its values are fetched only when it is opened. */
export function Aspect({ urn, name, runId, writtenAt }: AspectProps) {
  const [open, setOpen] = useState(false);
  return (
    <details className="aspect" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {name}{" "}
        <span className="muted">
          {time(writtenAt)}, by {runId === null ? "a hand edit" : `run ${runId}`}
        </span>
      </summary>
      {open && <History urn={urn} name={name} />}
    </details>
  );
}

function History({ urn, name }: { urn: string; name: string }) {
  return (
    <Loaded query={useRead(HistoryQuery, { urn, name })}>
      {({ entity }) =>
        entity?.aspect && (
          <>
            <Json value={entity.aspect.value} />
            {entity.aspect.history.slice(1).map(({ value, runId, writtenAt }, i) => (
              <div key={i}>
                <p className="muted">
                  Earlier: {time(writtenAt)}, by <Writer runId={runId} />
                </p>
                <Json value={value} />
              </div>
            ))}
          </>
        )
      }
    </Loaded>
  );
}

export function Timeseries({ urn, aspect }: { urn: string; aspect: string }) {
  const remove = (
    <DialogButton needs="OPERATOR" dialog={<DeleteValuesDialog urn={urn} aspect={aspect} />}>
      Delete values…
    </DialogButton>
  );
  return (
    <Section title={aspect} about="A time series, oldest first." actions={remove}>
      <Table
        query={TimeseriesQuery}
        variables={{ urn, aspect }}
        pick={({ entity }) => entity?.timeseries}
        rowKey={(row) => JSON.stringify(row)}
        empty="It has no values."
        columns={{
          Time: ({ timestamp }) => <time>{time(timestamp)}</time>,
          Value: ({ value }) => (
            <details>
              <summary>Show</summary>
              <Json value={value} />
            </details>
          ),
          "Written by": ({ runId }) => <Writer runId={runId} />,
        }}
      />
    </Section>
  );
}
