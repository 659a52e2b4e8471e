import { ArrowDown, ArrowUp, Check, type LucideIcon, Merge, Split, Undo2, Unlink } from "lucide-react";
import type { JSX } from "react";

import type { AlignedRow } from "../backend/types";
import { t } from "../messages";
import {
  accept,
  type Correction,
  findNext,
  isDoubtful,
  isLone,
  join,
  shiftDown,
  shiftUp,
  split,
  unlink,
} from "./rows";
import { correct, type Review, select, undo } from "./state";

interface Action {
  label: string;
  about: string;
  icon: LucideIcon;
  correction: Correction;
}

const ACTIONS: Action[] = [
  { label: t("Accept"), about: t("Take this pair as sound"), icon: Check, correction: accept },
  { label: t("Join"), about: t("Join this row and the next"), icon: Merge, correction: join },
  { label: t("Split"), about: t("Split this row after its first sentences"), icon: Split, correction: split },
  {
    label: t("Unlink"),
    about: t("Unlink the two sides, which leaves them out"),
    icon: Unlink,
    correction: unlink,
  },
  {
    label: t("Source"),
    about: t("Source: shift its first sentence up"),
    icon: ArrowUp,
    correction: shiftUp("sources"),
  },
  {
    label: t("Source"),
    about: t("Source: shift its last sentence down"),
    icon: ArrowDown,
    correction: shiftDown("sources"),
  },
  {
    label: t("Target"),
    about: t("Target: shift its first sentence up"),
    icon: ArrowUp,
    correction: shiftUp("targets"),
  },
  {
    label: t("Target"),
    about: t("Target: shift its last sentence down"),
    icon: ArrowDown,
    correction: shiftDown("targets"),
  },
];

/** The buttons that find the rows to look at, and correct the current one. */
export function CorrectionBar({ review: { alignment, current, history } }: { review: Review }): JSX.Element {
  const goTo = (label: string, isWanted: (row: AlignedRow) => boolean): JSX.Element => {
    const next = findNext(alignment.rows, current, isWanted);
    return (
      <button disabled={next === null} onClick={() => select(next ?? current)}>
        {label}
      </button>
    );
  };
  return (
    <div className="corrections-bar" role="group" aria-label={t("Corrections")}>
      {goTo(t("Next doubtful"), isDoubtful)}
      {goTo(t("Next without a partner"), isLone)}
      <span className="gap" />
      {ACTIONS.map(({ label, about, icon: Icon, correction }) => (
        <button
          key={about}
          title={about}
          aria-label={Icon === ArrowUp || Icon === ArrowDown ? about : undefined}
          disabled={correction(alignment.rows, current) === null}
          onClick={() => correct(correction)}
        >
          <Icon />
          {label}
        </button>
      ))}
      <button disabled={history.length === 0} onClick={undo}>
        <Undo2 />
        {t("Undo")}
      </button>
    </div>
  );
}
