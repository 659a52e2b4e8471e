// Keeping the grid's current row in sight, as the cursor moves and as the grid or the row changes its size.

import { type RefObject, useEffect } from "react";

/** The margin that keeps the current row's neighbours in sight, where there is room for it. */
const CONTEXT_PIXELS = 120;
/** Rows that come into sight are measured, which moves the others. This many frames without a move end that. */
const QUIET_FRAMES = 4;
const MAX_FRAMES = 60;

/** Scrolls the least that shows the whole row, or the top of one that cannot fit. Returns whether anything moved. */
function reveal(scroller: HTMLElement, row: HTMLElement, context: number): boolean {
  const before = scroller.scrollTop;
  const margin = Math.max(0, Math.min(context, (scroller.clientHeight - row.offsetHeight) / 2));
  const lowest = row.offsetTop + row.offsetHeight + margin - scroller.clientHeight;
  const wanted = Math.min(Math.max(before, lowest), row.offsetTop - margin);
  if (Math.abs(wanted - before) >= 1) scroller.scrollTop = wanted;
  return scroller.scrollTop !== before;
}

/** Reveals the row at the index `current`, which must be mounted. A change of `rows` or `zoom` does so again. */
export function useCurrentInSight(
  grid: RefObject<HTMLElement | null>,
  current: number,
  rows: unknown,
  zoom: number,
): void {
  useEffect(() => {
    const scroller = grid.current;
    const row = scroller?.querySelector<HTMLElement>(`[data-index="${current}"]`);
    if (!scroller || !row) return;
    let frame = 0;
    const settle = (context: number, quiet = 0, frames = 0): void => {
      cancelAnimationFrame(frame);
      const nowQuiet = reveal(scroller, row, context) ? 0 : quiet + 1;
      if (nowQuiet < QUIET_FRAMES && frames < MAX_FRAMES)
        frame = requestAnimationFrame(() => settle(context, nowQuiet, frames + 1));
    };
    let { clientWidth: width, clientHeight: height } = scroller;
    const observer = new ResizeObserver(() => {
      const top = row.offsetTop - scroller.scrollTop;
      // Someone who has scrolled away is brought back only by another view, not by a bar that appears.
      const wasInSight = top < height && top + row.offsetHeight > 0;
      const isNewView = scroller.clientWidth !== width;
      const isResized = scroller.clientHeight !== height;
      ({ clientWidth: width, clientHeight: height } = scroller);
      if (isNewView || (isResized && wasInSight)) settle(CONTEXT_PIXELS);
      // A row that outgrows the grid while it is typed in is left to the editor, which follows the caret.
      else if (wasInSight && row.offsetHeight <= height && top + row.offsetHeight > height) settle(0);
    });
    observer.observe(scroller);
    observer.observe(row);
    settle(CONTEXT_PIXELS);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [grid, current, rows, zoom]);
}
