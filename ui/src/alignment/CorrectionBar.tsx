import { ArrowDown, ArrowUp, Check, type LucideIcon, Merge, Split, Undo2, Unlink } from "lucide-react";
import type { JSX } from "react";

import type { AlignedRow } from "../backend/types";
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
  { label: "Accept", about: "Take this pair as sound", icon: Check, correction: accept },
  { label: "Join", about: "Join this row and the next", icon: Merge, correction: join },
  { label: "Split", about: "Split this row after its first sentences", icon: Split, correction: split },
  { label: "Unlink", about: "Unlink the two sides, which leaves them out", icon: Unlink, correction: unlink },
  {
    label: "Source",
    about: "Source: shift its first sentence up",
    icon: ArrowUp,
    correction: shiftUp("sources"),
  },
  {
    label: "Source",
    about: "Source: shift its last sentence down",
    icon: ArrowDown,
    correction: shiftDown("sources"),
  },
  {
    label: "Target",
    about: "Target: shift its first sentence up",
    icon: ArrowUp,
    correction: shiftUp("targets"),
  },
  {
    label: "Target",
    about: "Target: shift its last sentence down",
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
    <div className="corrections-bar" role="group" aria-label="Corrections">
      {goTo("Next doubtful", isDoubtful)}
      {goTo("Next without a partner", isLone)}
      <span className="gap" />
      {ACTIONS.map(({ label, about, icon: Icon, correction }) => (
        <button
          key={about}
          title={about}
          aria-label={about.startsWith(label) ? about : undefined}
          disabled={correction(alignment.rows, current) === null}
          onClick={() => correct(correction)}
        >
          <Icon />
          {label}
        </button>
      ))}
      <button disabled={history.length === 0} onClick={undo}>
        <Undo2 />
        Undo
      </button>
    </div>
  );
}
