// Which segments the grid shows, and in what order.

import type { Filter, Query, SegmentSelection } from "../backend/types";
import { FAIR, GOOD } from "../scores/levels";

export const FILTERS = {
  all: { name: "All segments" },
  unconfirmed: { name: "Not confirmed", filter: "unconfirmed" },
  untranslated: { name: "Without a translation", filter: "untranslated" },
  machine: { name: "As the machine left them", filter: "machine" },
  match: { name: "Matches from the memory", filter: "match" },
  context: { name: "Context matches", filter: "context" },
  confirmed: { name: "Confirmed", filter: "confirmed" },
  fair: { name: `Score under ${GOOD}`, below: GOOD },
  poor: { name: `Score under ${FAIR}`, below: FAIR },
  flagged: { name: "With a warning", filter: "flagged" },
  repeated: { name: "Repeated", filter: "repeated" },
  commented: { name: "With a comment or a note", filter: "commented" },
  locked: { name: "Locked", filter: "locked" },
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
