import { save } from "@tauri-apps/plugin-dialog";
import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import { Confirmation } from "../parts/Confirmation";
import { Warnings } from "../parts/Problem";
import { useAsyncAction } from "../parts/useAsyncAction";
import { count, fileName } from "../parts/wording";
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
  const leftOut = doubtful > 0 ? `, and left out ${count(doubtful, "doubtful one")}` : "";
  const saveFile = async (): Promise<string[]> => {
    const defaultPath = `${alignment.name.replace(/\.[^.]*$/, "")}.${from.tag}-${to.tag}.tmx`;
    const path = await save({ title: "Save the memory", defaultPath });
    if (path === null) return [];
    await backend.saveAlignment(alignment, path, opened !== null);
    markSaved(rows);
    const isTable = /\.(csv|tsv|tab|txt)$/i.test(path);
    return isTable
      ? [`Saved every row in ${fileName(path)}, with the doubtful pairs marked`]
      : [`Saved ${count(sound, "pair")} in ${fileName(path)}${leftOut}`];
  };
  const addToMemory = async (): Promise<string[]> => {
    const { added, known, warnings } = await changeResources(() =>
      backend.addAlignment(alignment, isPrivate),
    );
    markSaved(rows);
    const summary = `Added ${count(added, "pair")} to the memory for ${from.name} into ${to.name}${leftOut}`;
    return [known > 0 ? `${summary}; ${known} known already` : summary, ...warnings];
  };
  return (
    <>
      <div className="alignment">
        <Warnings warnings={warnings} />
        <CorrectionBar review={review} />
        <AlignedRows review={review} />
        {outcome}
        {isLeaving && (
          <Confirmation text="Your corrections have not been saved, and will be lost.">
            <button onClick={() => setIsLeaving(false)}>Keep them</button>
            <button onClick={endReview}>Discard them</button>
          </Confirmation>
        )}
      </div>
      <footer>
        <span className="hint">
          {count(sound, "sound pair")} will be kept. Left out: {doubtful.toLocaleString("en")} doubtful, and{" "}
          {rows.filter(isLone).length.toLocaleString("en")} without a partner.
        </span>
        <button onClick={() => (rows === savedRows ? endReview() : setIsLeaving(true))}>Other files</button>
        <button
          className={opened ? undefined : "primary"}
          disabled={isBusy || sound === 0}
          onClick={() => run(saveFile)}
        >
          Save as TMX
        </button>
        {opened && !opened.is_read_only && (
          <>
            <label className="check">
              <input
                type="checkbox"
                checked={isPrivate}
                onChange={({ target }) => setIsPrivate(target.checked)}
              />
              Only for this project
            </label>
            <button className="primary" disabled={isBusy || sound === 0} onClick={() => run(addToMemory)}>
              Add to the memory
            </button>
          </>
        )}
      </footer>
    </>
  );
}
