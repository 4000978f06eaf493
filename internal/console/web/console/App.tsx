import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useState } from "react";
import { Redirect, Route, Switch } from "wouter";
import { base } from "./address";
import { hasCode, reads } from "./api/client";
import { Shell } from "./Shell";

function newClient(onRefused: () => void): QueryClient {
  const onError = (error: Error) => {
    if (hasCode(error, "UNAUTHENTICATED")) onRefused();
  };
  const client = new QueryClient({
    // "always": a server on this machine can be reached while the browser believes it is offline.
    defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({
      onError,
      // One deletion can show on every page, so nothing that was read before it is trusted.
      onSuccess: () => void client.invalidateQueries({ queryKey: reads }),
    }),
  });
  return client;
}

export function App({ onRefused }: { onRefused: () => void }) {
  const [client] = useState(() => newClient(onRefused));
  return (
    <QueryClientProvider client={client}>
      <Switch>
        <Route path={base} nest>
          <Shell />
        </Route>
        <Route>
          <Redirect to={`${base}/entities`} replace />
        </Route>
      </Switch>
    </QueryClientProvider>
  );
}
