import { Link, Redirect, Route, Switch, useRoute } from "wouter";
import icon from "../icon.svg";
import { forgetToken, savedToken } from "../session/token";
import { useParams } from "./address";
import { useRead } from "./api/client";
import { RoleContext, ViewerQuery } from "./api/viewer";
import { words } from "./format";
import { Catalog } from "./pages/Catalog";
import { Catalogs } from "./pages/Catalogs";
import { Entities } from "./pages/Entities";
import { Entity } from "./pages/Entity";
import { Lifecycle } from "./pages/Lifecycle";
import { Operation } from "./pages/Operation";
import { Operations } from "./pages/Operations";
import { RecycleBin } from "./pages/RecycleBin";
import { Run } from "./pages/Run";
import { Runs } from "./pages/Runs";
import { Overlays } from "./ui/Overlays";
import { Page } from "./ui/Page";
import { Empty, Loaded } from "./ui/states";

const pages = [
  { path: "/entities", name: "Entities", List: Entities, Item: Entity },
  { path: "/runs", name: "Runs", List: Runs, Item: Run },
  { path: "/catalogs", name: "Catalogs", List: Catalogs, Item: Catalog },
  { path: "/recycle-bin", name: "Recycle bin", List: RecycleBin },
  { path: "/lifecycle", name: "Lifecycle", List: Lifecycle },
  { path: "/operations", name: "Operations and holds", List: Operations, Item: Operation },
];

function signOut() {
  forgetToken();
  location.reload();
}

export function Shell() {
  const query = useRead(ViewerQuery, {});
  const viewer = query.data?.viewer;
  const [{ id }] = useParams();
  return (
    <div className="shell">
      <aside>
        <p className="brand">
          <img src={icon} alt="" /> Winnow
        </p>
        <nav aria-label="Pages">
          {pages.map(({ path, name }) => (
            <PageLink key={path} path={path} name={name} />
          ))}
          <a href="/playground">Playground</a>
        </nav>
        <p className="viewer">
          {viewer && (
            <span>
              {viewer.name} <span className="badge">{words(viewer.role)}</span>
            </span>
          )}
          {savedToken() && (
            <button className="link" onClick={signOut}>
              Sign out
            </button>
          )}
        </p>
      </aside>
      <main>
        <Loaded query={query}>
          {({ viewer: { role } }) => (
            <RoleContext value={role}>
              <Overlays>
                <Switch>
                  {pages.map(({ path, List, Item }) => (
                    <Route key={path} path={path}>
                      {Item && id ? <Item key={id} id={id} /> : <List />}
                    </Route>
                  ))}
                  <Route path="/">
                    <Redirect to="/entities" replace />
                  </Route>
                  <Route>
                    <Page title="Not found">
                      <Empty>There is no page at this address.</Empty>
                    </Page>
                  </Route>
                </Switch>
              </Overlays>
            </RoleContext>
          )}
        </Loaded>
      </main>
    </div>
  );
}

function PageLink({ path, name }: { path: string; name: string }) {
  const [current] = useRoute(path);
  return (
    <Link href={path} aria-current={current ? "page" : undefined}>
      {name}
    </Link>
  );
}
