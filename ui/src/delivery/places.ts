// What a segment is a part of, in words.

import type { SegmentPlace, SegmentRole } from "../backend/types";
import { t } from "../messages";

const ROLES: Record<SegmentRole, string> = {
  body: "",
  heading: t("Heading"),
  list_item: t("List item"),
  cell: t("Cell"),
  footnote: t("Footnote"),
  margin: t("Header or footer"),
  comment: t("Comment"),
  notes: t("Speaker’s notes"),
  chart: t("Chart"),
  text_box: t("Text box"),
  label: t("Label or alt text"),
  master: t("Slide master"),
};

/** The slide or the sheet that a segment is on, or an empty string. */
export function pageOf({ slide, sheet }: SegmentPlace): string {
  return slide === null ? (sheet ?? "") : t("Slide {slide}", { slide });
}

export function roleOf({ role, cell }: SegmentPlace): string {
  return `${ROLES[role]} ${cell ?? ""}`.trim();
}

/** A place such as "Slide 3 · Heading". It is empty for an ordinary paragraph. */
export function describePlace(place: SegmentPlace | undefined): string {
  return place ? [pageOf(place), roleOf(place)].filter((part) => part !== "").join(" · ") : "";
}
