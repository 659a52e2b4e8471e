import { save } from "@tauri-apps/plugin-dialog";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import { t } from "../messages";
import { Confirmation } from "../parts/Confirmation";
import { PrivateField } from "../parts/PrivateField";
import { Warnings } from "../parts/Problem";
import { useAsyncAction } from "../parts/useAsyncAction";
import { fileName } from "../parts/wording";
import { changeResources } from "../state/resources";
import { useWorkspace } from "../state/workspace";
import { AlignedRows } from "./AlignedRows";
import { CorrectionBar } from "./CorrectionBar";
import { isDoubtful, isLone, isSound } from "./rows";
import { endReview, markSaved, type Review } from "./state";

/** Shows an alignment to be corrected, and sends its sound pairs to a file or to the open project. */
export function AlignmentReview({ review }: { review: Review }): JSX.Element {
  const { alignment, from, to, warnings, savedRows } = review;
  const { rows } = alignment;
  const opened = useWorkspace((workspace) => workspace.opened);
  const { isBusy, outcome, run } = useAsyncAction();
  const [isPrivate, setIsPrivate] = useState(false);
  const [isLeaving, setIsLeaving] = useState(false);
  const sound = rows.filter(isSound).length;
  const doubtful = rows.filter(isDoubtful).length;
  const lone = rows.filter(isLone).length;
  const saveFile = async (): Promise<string[]> => {
    const defaultPath = `${alignment.name.replace(/\.[^.]*$/, "")}.${from.tag}-${to.tag}.tmx`;
    const path = await save({ title: t("Save the memory"), defaultPath });
    if (path === null) return [];
    await backend.saveAlignment(alignment, path, opened !== null);
    markSaved(rows);
    const isTable = /\.(csv|tsv|tab|txt)$/i.test(path);
    return isTable
      ? [t("Saved every row in {file}, with the doubtful pairs marked", { file: fileName(path) })]
      : [
          t(
            "Saved {sound, plural, one {# pair} other {# pairs}} in {file}{doubtful, plural, =0 {} one {, and left out # doubtful one} other {, and left out # doubtful ones}}",
            { sound, file: fileName(path), doubtful },
          ),
        ];
  };
  const addToMemory = async (): Promise<string[]> => {
    const { added, known, warnings } = await changeResources(() =>
      backend.addAlignment(alignment, isPrivate),
    );
    markSaved(rows);
    const summary = t(
      "Added {added, plural, one {# pair} other {# pairs}} to the memory for {from} into {to}{doubtful, plural, =0 {} one {, and left out # doubtful one} other {, and left out # doubtful ones}}{known, plural, =0 {} other {; # known already}}",
      { added, from: from.name, to: to.name, doubtful, known },
    );
    return [summary, ...warnings];
  };
  return (
    <>
      <div className="alignment">
        <Warnings warnings={warnings} />
        <CorrectionBar review={review} />
        <AlignedRows review={review} />
        {outcome}
        {isLeaving && (
          <Confirmation text={t("Your corrections have not been saved, and will be lost.")}>
            <button onClick={() => setIsLeaving(false)}>{t("Keep them")}</button>
            <button onClick={endReview}>{t("Discard them")}</button>
          </Confirmation>
        )}
      </div>
      <footer>
        <span className="hint">
          {t(
            "{sound, plural, one {# sound pair} other {# sound pairs}} will be kept. Left out: {doubtful, number} doubtful, and {lone, number} without a partner.",
            { sound, doubtful, lone },
          )}
        </span>
        <button onClick={() => (rows === savedRows ? endReview() : setIsLeaving(true))}>
          {t("Other files")}
        </button>
        <button
          className={opened ? undefined : "primary"}
          disabled={isBusy || sound === 0}
          onClick={() => run(saveFile)}
        >
          {t("Save as TMX")}
        </button>
        {opened && !opened.is_read_only && (
          <>
            <PrivateField isPrivate={isPrivate} onChange={setIsPrivate} />
            <button className="primary" disabled={isBusy || sound === 0} onClick={() => run(addToMemory)}>
              {t("Add to the memory")}
            </button>
          </>
        )}
      </footer>
    </>
  );
}
