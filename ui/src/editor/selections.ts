// The words that are selected in the source and in the translation. A page has one selection at a time, so the
// source's is remembered while the user selects in the editor.

import { useWorkspace } from "../state/workspace";
import { selected } from "./handle";

const HIGHLIGHT = "source-selection";

let inSource = "";

function remember(range: Range | null): void {
  inSource = range ? wordsOf(range) : "";
  // An older web view remembers the words without showing them.
  if (!("highlights" in CSS)) return;
  if (range) CSS.highlights.set(HIGHLIGHT, new Highlight(range.cloneRange()));
  else CSS.highlights.delete(HIGHLIGHT);
}

/** The text of a range, without the labels of its tags. */
function wordsOf(range: Range): string {
  const contents = range.cloneContents();
  contents.querySelectorAll(".tag").forEach((chip) => chip.remove());
  return contents.textContent.trim();
}

/** The page's selection, if it lies within an element of this kind. */
function rangeWithin(selector: string): Range | null {
  const selection = getSelection();
  const range = selection && selection.rangeCount > 0 ? selection.getRangeAt(0) : null;
  const node = range?.commonAncestorContainer;
  return (node instanceof Element ? node : node?.parentElement)?.closest(selector) ? range : null;
}

export function rememberSourceSelections(): void {
  document.addEventListener("selectionchange", () => {
    const range = rangeWithin(".row .source");
    if (range) remember(range.collapsed ? null : range);
  });
  useWorkspace.subscribe(({ current, openings }, before) => {
    if (current !== before.current || openings !== before.openings) remember(null);
  });
}

/** What was last selected on each side, in either order. The source's selection is then forgotten. */
export function takeSelections(): { source: string; target: string } {
  const { elsewhere, target } = selected();
  const ofSource = rangeWithin(".row .source");
  const ofOtherTarget = rangeWithin(".row .target > .text");
  const remembered = inSource;
  remember(null);
  if (ofOtherTarget) return { source: remembered, target: wordsOf(ofOtherTarget) };
  return { source: ofSource ? wordsOf(ofSource) : elsewhere || remembered, target };
}
