// Which segments the grid shows, and in what order.

import type { Filter, Query, SegmentSelection } from "../backend/types";
import { t } from "../messages";
import { FAIR, GOOD } from "../scores/levels";

export const FILTERS = {
  all: { name: t("All segments") },
  unconfirmed: { name: t("Not confirmed"), filter: "unconfirmed" },
  untranslated: { name: t("Without a translation"), filter: "untranslated" },
  machine: { name: t("As the machine left them"), filter: "machine" },
  match: { name: t("Matches from the memory"), filter: "match" },
  context: { name: t("Context matches"), filter: "context" },
  confirmed: { name: t("Confirmed"), filter: "confirmed" },
  fair: { name: t("Score under {n}", { n: GOOD }), below: GOOD },
  poor: { name: t("Score under {n}", { n: FAIR }), below: FAIR },
  flagged: { name: t("With a warning"), filter: "flagged" },
  repeated: { name: t("Repeated"), filter: "repeated" },
  commented: { name: t("With a comment or a note"), filter: "commented" },
  locked: { name: t("Locked"), filter: "locked" },
} satisfies Record<string, { name: string; filter?: Filter; below?: number }>;

export interface Review {
  filter: keyof typeof FILTERS;
  isWorstFirst: boolean;
  query: Query;
}

export const WHOLE_DOCUMENT: Review = {
  filter: "all",
  isWorstFirst: false,
  query: { text: "", side: "both", minds_case: false, is_whole_word: false, is_regex: false },
};

export function isWholeDocument({ filter, isWorstFirst, query }: Review): boolean {
  return filter === "all" && !isWorstFirst && query.text === "";
}

export function selectionOf({ filter, isWorstFirst, query }: Review): SegmentSelection {
  const kind: { name: string; filter?: Filter; below?: number } = FILTERS[filter];
  return { filter: kind.filter ?? "all", below: kind.below ?? null, query, is_worst_first: isWorstFirst };
}
