// Which segments the grid shows, and in what order.

import type { Segment } from "../backend/types";
import { FAIR, GOOD } from "../scores/levels";

interface Filter {
  name: string;
  keeps: (segment: Segment) => boolean;
}

const scoreOf = ({ qe }: Segment): number => qe ?? Number.MAX_VALUE;

export const FILTERS = {
  all: { name: "All segments", keeps: (): boolean => true },
  unconfirmed: { name: "Not confirmed", keeps: ({ status }): boolean => status !== "confirmed" },
  fair: { name: `Score under ${GOOD}`, keeps: (segment): boolean => scoreOf(segment) < GOOD },
  poor: { name: `Score under ${FAIR}`, keeps: (segment): boolean => scoreOf(segment) < FAIR },
  flagged: { name: "With a warning", keeps: ({ warnings }): boolean => warnings.length > 0 },
} satisfies Record<string, Filter>;

export interface Review {
  filter: keyof typeof FILTERS;
  isWorstFirst: boolean;
}

export const WHOLE_DOCUMENT: Review = { filter: "all", isWorstFirst: false };

/** Indices into `segments`. Those without a score come last. */
export function arrange(segments: Segment[], { filter, isWorstFirst }: Review): number[] {
  const kept = segments.filter(FILTERS[filter].keeps);
  if (isWorstFirst) kept.sort((a, b) => scoreOf(a) - scoreOf(b));
  return kept.map(({ number }) => number - 1);
}
