import { createContext, use } from "react";
import { graphql, type ResultOf } from "./graphql";

export const ViewerQuery = graphql(`
  query Viewer {
    viewer { name role }
  }
`);

export type Role = ResultOf<typeof ViewerQuery>["viewer"]["role"];

const rank: Record<Role, number> = { READER: 0, WRITER: 1, OPERATOR: 2, ADMIN: 3 };

export const RoleContext = createContext<Role>("READER");

/** Tells whether the token has a role or a higher one. It only hides controls: the server decides. */
export function useCan(): (needed: Role) => boolean {
  const role = use(RoleContext);
  return (needed) => rank[role] >= rank[needed];
}
