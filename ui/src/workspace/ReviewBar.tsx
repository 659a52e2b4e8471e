import { BookMarked, Briefcase, Eye, ListChecks, Search } from "lucide-react";
import type { JSX } from "react";

import { changeShown, togglePreview } from "../delivery/actions";
import { focusEditor } from "../editor/handle";
import { count } from "../parts/wording";
import { showDialog } from "../state/app";
import { review } from "../state/editing";
import { runInBackground } from "../state/notices";
import { FILTERS, type Review } from "../state/review";
import { useWorkspace } from "../state/workspace";
import { openFinder } from "./Finder";

export function ReviewBar(): JSX.Element {
  const { filter, isWorstFirst } = useWorkspace((workspace) => workspace.review);
  const shown = useWorkspace((workspace) => workspace.rows.length);
  const all = useWorkspace((workspace) => workspace.outline.length);
  const change = (how: Partial<Review>): void => {
    runInBackground(review(how).then(() => focusEditor()));
  };
  return (
    <div className="review">
      <select
        aria-label="Show"
        value={filter}
        onChange={({ target }) => change({ filter: target.value as Review["filter"] })}
      >
        {Object.entries(FILTERS).map(([id, { name }]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <label className="check">
        <input
          type="checkbox"
          name="worst-first"
          checked={isWorstFirst}
          onChange={({ target }) => change({ isWorstFirst: target.checked })}
        />
        Worst first
      </label>
      {(isWorstFirst || filter !== "all") && (
        <button className="quiet" title="Rows stay in place while you edit" onClick={() => change({})}>
          Refresh
        </button>
      )}
      {shown < all && shown > 0 && (
        <>
          <button
            className="quiet"
            title="Confirm the segments that are shown"
            onClick={() => runInBackground(changeShown("confirm"))}
          >
            Confirm these
          </button>
          <button
            className="quiet"
            onClick={() => runInBackground(changeShown(filter === "locked" ? "unlock" : "lock"))}
          >
            {filter === "locked" ? "Unlock these" : "Lock these"}
          </button>
        </>
      )}
      <span className="hint">
        {shown < all && `${shown.toLocaleString("en")} of `}
        {count(all, "segment")}
      </span>
      <button className="quiet" title="Ctrl+F" onClick={() => openFinder("Find")}>
        <Search /> Find
      </button>
      <button className="quiet" title="Ctrl+R" onClick={() => showDialog({ kind: "resources" })}>
        <BookMarked /> Memory and terms
      </button>
      <button
        className="quiet"
        title="F7"
        onClick={() => useWorkspace.setState({ panel: { kind: "checks", isBeforeExport: false } })}
      >
        <ListChecks /> Check
      </button>
      <button className="quiet" title="F5" onClick={togglePreview}>
        <Eye /> Preview
      </button>
      <button
        className="quiet"
        title="Quote, review and delivery (Ctrl+Shift+E)"
        onClick={() => showDialog({ kind: "job" })}
      >
        <Briefcase /> Job
      </button>
    </div>
  );
}
