const files = import.meta.glob<string>("./examples/*.graphql", { query: "?raw", import: "default", eager: true });

const planToFillIn = JSON.stringify({ plan: "paste the preview's plan here" }, null, 2);

/** One tab for each example, in the order of the files' names. */
export const exampleTabs = Object.values(files).map((query) => ({
  query,
  variables: query.includes("$plan") ? planToFillIn : null,
}));
