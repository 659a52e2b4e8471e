// What a segment is a part of, in words.

import type { SegmentPlace, SegmentRole } from "../backend/types";

const ROLES: Record<SegmentRole, string> = {
  body: "",
  heading: "Heading",
  list_item: "List item",
  cell: "Cell",
  footnote: "Footnote",
  margin: "Header or footer",
  comment: "Comment",
  notes: "Speaker’s notes",
  chart: "Chart",
  text_box: "Text box",
  label: "Label or alt text",
  master: "Slide master",
};

/** The slide or the sheet that a segment is on, or an empty string. */
export function pageOf({ slide, sheet }: SegmentPlace): string {
  return slide === null ? (sheet ?? "") : `Slide ${slide}`;
}

export function roleOf({ role, cell }: SegmentPlace): string {
  return `${ROLES[role]} ${cell ?? ""}`.trim();
}

/** A place such as "Slide 3 · Heading". It is empty for an ordinary paragraph. */
export function describePlace(place: SegmentPlace | undefined): string {
  return place ? [pageOf(place), roleOf(place)].filter((part) => part !== "").join(" · ") : "";
}
