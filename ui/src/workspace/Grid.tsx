import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, type JSX, useCallback, useEffect, useRef } from "react";

import type { DocumentInfo } from "../backend/types";
import { t } from "../messages";
import { useWidth } from "../parts/useWidth";
import { loadRows } from "../state/loading";
import { runInBackground } from "../state/notices";
import { currentSegment, useWorkspace } from "../state/workspace";
import { useZoom } from "../state/zoom";
import { Row } from "./Row";
import { useCurrentInSight } from "./useCurrentInSight";

const TYPICAL_ROW_PIXELS = 68;

export function Grid({ document }: { document: DocumentInfo }): JSX.Element {
  const shown = useWorkspace((workspace) => workspace.rows);
  const count = shown.length;
  const current = Math.max(0, shown.indexOf(useWorkspace((workspace) => workspace.current)));
  // Rows are keyed by segment, so that an editor and a height never pass to another.
  const getItemKey = useCallback((row: number) => shown[row] ?? row, [shown]);
  const scroller = useRef<HTMLDivElement>(null);
  // The row with the editor stays mounted when it is scrolled out of sight.
  const rangeExtractor = useCallback(
    (range: Range) => [...new Set([...defaultRangeExtractor(range), current])].sort((a, b) => a - b),
    [current],
  );
  const zoom = useZoom();
  const rows = useVirtualizer({
    count,
    getItemKey,
    rangeExtractor,
    getScrollElement: () => scroller.current,
    estimateSize: () => Math.round(TYPICAL_ROW_PIXELS * zoom),
    overscan: 8,
  });
  // The heights of the rows out of sight were measured in another size of text.
  useEffect(() => rows.measure(), [rows, zoom]);
  // Another view gives the grid another size, in which rows wrap anew.
  const width = useWidth(scroller);
  useEffect(() => {
    for (const slot of scroller.current?.querySelectorAll<HTMLElement>(".slot") ?? [])
      rows.resizeItem(rows.indexFromElement(slot), slot.offsetHeight);
  }, [rows, width, zoom]);
  useCurrentInSight(scroller, current, shown, zoom);
  // A newer draft makes the current row taller, and the offer of a term makes the grid shorter.
  const hasNewer = useWorkspace((workspace) => Boolean(currentSegment(workspace)?.learned?.newer));
  const hasOffer = useWorkspace((workspace) => workspace.termOffer !== null);
  useEffect(() => {
    if (hasNewer) scroller.current?.querySelector(".learning.newer")?.scrollIntoView({ block: "nearest" });
  }, [hasNewer, hasOffer, current]);
  const { startIndex, endIndex } = rows.range ?? { startIndex: current, endIndex: current };
  const segments = useWorkspace((workspace) => workspace.segments);
  useEffect(() => runInBackground(loadRows(startIndex, endIndex)), [startIndex, endIndex, shown, segments]);
  const items = rows.getVirtualItems();

  return (
    <div
      className="grid"
      role="table"
      aria-label={t("Segments")}
      aria-rowcount={count}
      style={{ "--zoom": zoom } as CSSProperties}
    >
      <div className="row heading" role="row">
        <span role="columnheader" aria-label={t("Number")} />
        <span role="columnheader">{document.from.name}</span>
        <span role="columnheader">{document.to.name}</span>
        <span role="columnheader">{t("Score")}</span>
      </div>
      {count === 0 && (
        <p className="empty">
          {segments.length === 0
            ? t("This file has no text to translate.")
            : t("No segment passes this filter.")}
        </p>
      )}
      <div className="scroller" ref={scroller}>
        <div role="rowgroup" style={{ minHeight: rows.getTotalSize() }}>
          {/* Each row follows the one before it, so a height that is out of date cannot make two overlap. */}
          {items.map(({ index, key, start }, place) => (
            <div
              key={key}
              ref={rows.measureElement}
              data-index={index}
              className="slot"
              style={{ marginBlockStart: start - (items[place - 1]?.end ?? 0) }}
            >
              <Row index={shown[index] ?? -1} document={document} />
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
