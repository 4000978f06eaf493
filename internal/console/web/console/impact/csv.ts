import { describe, type Report } from "./describe";

const columns = ["section", "item", "value", "aspect", "relationship", "target"];

function cell(text: string): string {
  // A spreadsheet would run a cell that starts like a formula, and anyone who can ingest chooses these names.
  const inert = /^\s*[=+\-@]|^[\t\r\n]/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}

function* rows(report: Report): Generator<string[]> {
  const { figures, breakdowns = {}, references = {}, lists = {}, warnings = [] } = describe(report);
  const lines = (file = "") => file.split("\n").filter(Boolean);
  yield columns;
  yield ["Summary", report.summary];
  yield ["Plan", report.plan];
  for (const { subject, message } of report.blockers) yield ["Blocker", subject, message];
  for (const warning of warnings) yield ["Warning", warning];
  for (const [name, value] of Object.entries(figures)) if (value !== null) yield ["Total", name, value];
  for (const [title, counts] of Object.entries(breakdowns)) {
    for (const { name, count } of counts) yield [title, name, String(count)];
  }
  for (const [title, { urnFile }] of Object.entries(lists)) {
    for (const urn of lines(urnFile)) yield [title, urn];
  }
  for (const [title, { tsvFile }] of Object.entries(references)) {
    for (const [source = "", ...rest] of lines(tsvFile).map((line) => line.split("\t")))
      yield [title, source, "", ...rest];
  }
}

/** Saves a report that was fetched with its whole lists. */
export function saveCsv(report: Report): void {
  const lines = Array.from(rows(report), (row) => `${columns.map((_, i) => cell(row[i] ?? "")).join(",")}\r\n`);
  const link = document.createElement("a");
  // Without the byte order mark, Excel does not read the file as UTF-8.
  link.href = URL.createObjectURL(new Blob(["\uFEFF", lines.join("")], { type: "text/csv" }));
  link.download = "impact.csv";
  link.click();
  URL.revokeObjectURL(link.href);
}
