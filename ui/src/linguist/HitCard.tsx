import type { JSX } from "react";

import { backend } from "../backend/commands";
import type { DocumentInfo, NoteHit, NoteUse, NoteVerdict, ScoreFormula } from "../backend/types";
import { rich, t } from "../messages";
import { showDialog } from "../state/app";
import { runInBackground } from "../state/notices";
import { changeResources, showOccurrences } from "../state/resources";
import { NoteText, Uses } from "./NoteText";
import { VerdictButtons, VerdictComment } from "./Verdict";
import { decimals, scoreSum, standing } from "./wording";

interface Props {
  hit: NoteHit;
  verdict: NoteVerdict | null;
  formula: ScoreFormula;
  uses: NoteUse[];
  segment: number;
  document: DocumentInfo;
  isPicked: boolean;
  onPick: () => void;
}

/** A card has one size whether it is picked or not. A press picks it, and a button that moved then would lose its click. */
export function HitCard({
  hit,
  verdict,
  formula,
  uses,
  segment,
  document,
  isPicked,
  onPick,
}: Props): JSX.Element {
  const judge = (isRight: boolean | null, comment: string | null): void =>
    runInBackground(changeResources(() => backend.judgeNote(segment, hit.concept, isRight, comment)));
  return (
    <article
      className="note hit"
      aria-current={isPicked}
      data-confident={hit.is_confident}
      onClick={onPick}
      onFocus={onPick}
    >
      <header>
        <span className={hit.is_confident ? "score good" : "score"}>{decimals(hit.score)}</span>
        <span className="hint">{standing(hit, formula.threshold)}</span>
        <VerdictButtons verdict={verdict} onJudge={judge} />
      </header>
      <NoteText note={hit} document={document} />
      <p className="hint">{scoreSum(hit, formula)}</p>
      {hit.origin && <p className="hint">{rich("Origin: {origin}", { origin: <bdi>{hit.origin}</bdi> })}</p>}
      <Uses uses={uses} />
      <footer>
        <VerdictComment verdict={verdict} onJudge={judge} />
        <button
          className="quiet"
          onClick={() => showDialog({ kind: "note", note: hit, isNew: false, isFromList: false })}
        >
          {t("Edit")}
        </button>
        <button className="quiet" onClick={() => showOccurrences(hit.concept)}>
          {t("Occurrences")}
        </button>
      </footer>
    </article>
  );
}
