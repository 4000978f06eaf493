import { Link } from "wouter";
import { itemAddress } from "../address";
import { graphql } from "../api/graphql";
import { count, number } from "../format";
import { Page } from "../ui/Page";
import { Table } from "../ui/Table";

const CatalogsQuery = graphql(`
  query Catalogs($after: String) {
    catalogs(first: 50, after: $after) {
      nodes { id name store minimumVersion latestVersion numberOfVersionsToKeep }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function Catalogs() {
  return (
    <Page title="Catalogs" about="Versioned data. Open a catalog to see what deleting its earlier versions would free.">
      <Table
        query={CatalogsQuery}
        variables={{}}
        pick={({ catalogs }) => catalogs}
        rowKey={({ id }) => id}
        empty={
          <>
            There are no catalogs yet. The mutation <code>createCatalog</code> makes one.
          </>
        }
        columns={{
          Catalog: ({ id, name }) => (
            <>
              <Link href={itemAddress("catalogs", id)}>{name}</Link>
              <small className="urn">{id}</small>
            </>
          ),
          "Minimum version": ({ minimumVersion }) => (minimumVersion ? number(minimumVersion) : "None"),
          "Latest version": ({ latestVersion }) => (latestVersion ? number(latestVersion) : "None"),
          "Automatic deletion": ({ numberOfVersionsToKeep: keep }) =>
            keep ? `Keeps ${count(keep, "version")}` : "Off",
          Store: ({ store }) => store,
        }}
      />
    </Page>
  );
}
