import type { JSX } from "react";

import type { DocumentInfo } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { rich, t } from "../messages";
import { showDialog } from "../state/app";
import { closeTermOffer } from "../state/learning";
import { useWorkspace } from "../state/workspace";

/** Offers a repeated correction as a term. It lies under the grid, so no row moves when it comes and goes. */
export function TermOfferBar({ document }: { document: DocumentInfo }): JSX.Element | null {
  const offer = useWorkspace((workspace) => workspace.termOffer);
  if (!offer) return null;
  const { source, target, segments } = offer;
  const add = (): void => {
    closeTermOffer(false);
    showDialog({ kind: "term", source, target });
  };
  const decline = (): void => {
    closeTermOffer(true);
    focusEditor();
  };
  return (
    <div className="job idle term-offer" role="status">
      <span>
        {rich(
          "You have translated “{source}” as “{target}” {n, plural, =2 {twice} other {# times}}, where the model would not.",
          {
            source: <bdi lang={document.from.tag}>{source}</bdi>,
            target: <bdi lang={document.to.tag}>{target}</bdi>,
            n: segments.length,
          },
        )}
      </span>
      <button onClick={add}>{t("Add it as a term")}</button>
      <button className="quiet" onClick={decline}>
        {t("Not a term")}
      </button>
    </div>
  );
}
