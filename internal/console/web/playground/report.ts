/** The fields of an impact report that the playground acts on. */
export interface Report {
  dryRun: boolean;
  plan: string;
  summary?: string;
  irreversible?: boolean;
  blockers?: unknown[];
}

/** Reads the text of an editor, which may hold anything, as a JSON object. */
export function parseObject(text: string | null | undefined): Record<string, unknown> {
  try {
    return { ...(JSON.parse(text ?? "") as object) };
  } catch {
    return {};
  }
}

/** Finds the report in a response that holds one operation's result and nothing else. */
export function findReport(response: string | null | undefined): Report | undefined {
  const [report, ...others] = Object.values(parseObject(response).data ?? {}) as unknown[];
  return others.length === 0 && isReport(report) ? report : undefined;
}

function isReport(value: unknown): value is Report {
  if (typeof value !== "object" || value === null) return false;
  return "dryRun" in value && typeof value.dryRun === "boolean" && "plan" in value && typeof value.plan === "string";
}
