import type { ResultOf } from "../api/graphql";
import { bytes, number, words } from "../format";
import type { Count } from "../ui/values";
import type * as fragments from "./fragments";

type Part<Name extends keyof typeof fragments> = ResultOf<(typeof fragments)[Name]>;

export type Report = Part<"Outcome"> &
  Part<"Deletion" | "Restoration" | "ReferenceDeletion" | "Rollback" | "VersionDeletion" | "PolicyChange" | "Purge">;

/** Any report in one shape, by heading. The impact view and the CSV file are both made from it. */
export interface Impact {
  figures: Record<string, string | null>;
  breakdowns?: Record<string, Count[]>;
  references?: Record<string, Part<"References">>;
  lists?: Record<string, Part<"Urns">>;
  warnings?: string[];
}

// A figure of zero is left out, unless it is the report's main one.
const ifAny = (value: number) => (value > 0 ? number(value) : null);
const ifData = (data: { objects: number; bytes: number }) => (data.objects > 0 ? bytes(data.bytes) : null);
const missing = (names: string[]) => names.map((name) => `${name} does not exist.`);

export function describe(report: Report): Impact {
  switch (report.__typename) {
    case "DeleteEntityReport":
      return {
        figures: {
          Entities: number(report.entities.totalCount),
          Aspects: ifAny(report.aspects),
          "Time-series values": ifAny(report.timeseriesValues),
          "References to them": ifAny(report.references.totalCount),
          "References removed": ifAny(report.referencesRemoved),
          "Data to the recycle bin": ifData(report.dataTrashed),
          "Data erased": ifData(report.dataErased),
        },
        breakdowns: { "By type": report.entitiesByType, Owners: report.owners },
        references: { "What breaks downstream": report.references },
        lists: {
          "Edited by hand": report.editedEntities,
          "Children left behind": report.orphanedChildren,
          Entities: report.entities,
        },
        warnings: missing(report.notFound),
      };
    case "RestoreEntityReport":
      return {
        figures: {
          "Entities restored": number(report.entities.totalCount),
          "Data restored": ifData(report.dataRestored),
        },
        lists: { "Restored without all their data": report.dataLost, Entities: report.entities },
        warnings: missing(report.notFound),
      };
    case "DeleteReferencesReport":
      return {
        figures: { "References removed": number(report.references.totalCount) },
        references: { References: report.references },
      };
    case "RollbackRunReport":
      return {
        figures: {
          "Entities deleted": number(report.deletedEntities.totalCount),
          "Unsafe entities": ifAny(report.unsafeEntities.totalCount),
          "Aspects deleted": ifAny(report.aspectsDeleted),
          "Aspects reverted": ifAny(report.aspectsReverted),
          "Time-series values": ifAny(report.timeseriesValues),
        },
        lists: {
          "Unsafe: others have added to these": report.unsafeEntities,
          Deleted: report.deletedEntities,
          "Live again": report.restoredEntities,
          "Soft-deleted again": report.hiddenEntities,
        },
      };
    case "VersionDeletionReport":
      return {
        figures: {
          "Versions deleted": number(report.versionsDeleted),
          "New minimum": ifAny(report.minimumVersion ?? 0),
          "Partitions deleted": ifAny(report.partitionsDeleted),
          "Data erased": ifData(report.dataErased),
        },
        breakdowns: { "Partitions by layer": report.partitionsDeletedByLayer },
      };
    case "LifecyclePolicyReport":
      return {
        figures: {
          "Entities already expired": number(report.expiringEntities.totalCount),
          "Data already expired": bytes(report.expiringData.bytes),
          "Bucket rule": report.bucketRule === "NONE" ? null : words(report.bucketRule),
        },
        lists: { "Purged by the next sweep": report.expiringEntities },
        warnings: report.warnings,
      };
    case "PurgeReport":
      return {
        figures: { "Entities erased": number(report.entities.totalCount), "Data erased": ifData(report.dataErased) },
        lists: { Entities: report.entities },
      };
  }
}
