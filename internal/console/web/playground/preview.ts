/** The fields of a dry run's report that the playground acts on. */
export interface Preview {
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

/** Finds the report in a response that holds one dry run and nothing else. */
export function findPreview(response: string | null | undefined): Preview | undefined {
  const [report, ...others] = Object.values(parseObject(response).data ?? {}) as unknown[];
  return others.length === 0 && isPreview(report) ? report : undefined;
}

function isPreview(value: unknown): value is Preview {
  if (typeof value !== "object" || value === null) return false;
  return "dryRun" in value && value.dryRun === true && "plan" in value && typeof value.plan === "string";
}
