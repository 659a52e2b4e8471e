import { BookMarked, BookSearch, Briefcase, ChartColumn, Eye, ListChecks, Search } from "lucide-react";
import type { JSX } from "react";

import { lookUp } from "../commands";
import { changeShown, togglePreview } from "../delivery/actions";
import { focusEditor } from "../editor/handle";
import { t } from "../messages";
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
    <section className="review" aria-label={t("Filters and tools")}>
      <select
        aria-label={t("Show")}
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
        {t("Worst first")}
      </label>
      {(isWorstFirst || filter !== "all") && (
        <button className="quiet" title={t("Rows stay in place while you edit")} onClick={() => change({})}>
          {t("Refresh")}
        </button>
      )}
      {shown < all && shown > 0 && (
        <>
          <button
            className="quiet"
            title={t("Confirm the segments that are shown")}
            onClick={() => runInBackground(changeShown("confirm"))}
          >
            {t("Confirm these")}
          </button>
          <button
            className="quiet"
            onClick={() => runInBackground(changeShown(filter === "locked" ? "unlock" : "lock"))}
          >
            {filter === "locked" ? t("Unlock these") : t("Lock these")}
          </button>
        </>
      )}
      <span className="hint">
        {shown < all
          ? t("{shown, number} of {all, plural, one {# segment} other {# segments}}", { shown, all })
          : t("{all, plural, one {# segment} other {# segments}}", { all })}
      </span>
      <div className="tools">
        <button className="quiet" title="Ctrl+F" onClick={() => openFinder("find")}>
          <Search /> {t("Find")}
        </button>
        <button
          className="quiet"
          title={t("Look words up in the memory (Ctrl+K)")}
          // The selected words are those to look up, and a press would clear the selection.
          onMouseDown={(event) => event.preventDefault()}
          onClick={lookUp}
        >
          <BookSearch /> {t("Concordance")}
        </button>
        <button className="quiet" title="Ctrl+R" onClick={() => showDialog({ kind: "resources" })}>
          <BookMarked /> {t("Memory and terms")}
        </button>
        <button
          className="quiet"
          title="F7"
          onClick={() => useWorkspace.setState({ panel: { kind: "checks", isBeforeExport: false } })}
        >
          <ListChecks /> {t("Check")}
        </button>
        <button className="quiet" title="F6" onClick={() => showDialog({ kind: "statistics" })}>
          <ChartColumn /> {t("Statistics")}
        </button>
        <button className="quiet" title="F5" onClick={togglePreview}>
          <Eye /> {t("Preview")}
        </button>
        <button
          className="quiet"
          title={t("Quote, review and delivery (Ctrl+Shift+E)")}
          onClick={() => showDialog({ kind: "job" })}
        >
          <Briefcase /> {t("Job")}
        </button>
      </div>
    </section>
  );
}
