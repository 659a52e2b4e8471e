import { type JSX, useState } from "react";

import { backend } from "../backend/commands";
import { pairOf } from "../backend/pair";
import type { Disagreement, DocumentInfo } from "../backend/types";
import { rich, t } from "../messages";
import { Marked } from "../parts/Marked";
import { runInBackground } from "../state/notices";
import { storeSegments } from "../state/workspace";
import { digitsOf } from "./answers";
import { figure } from "./figures";

interface Props {
  document: DocumentInfo;
  all: Disagreement[];
  lastReviewer: string;
}

export function Disagreements({ document, all, lastReviewer }: Props): JSX.Element | null {
  const [reviewer, setReviewer] = useState(lastReviewer);
  if (all.length === 0) return null;
  const settle = (one: Disagreement, score: number): void =>
    runInBackground(
      backend.settle(pairOf(document), reviewer, one.source, one.text, score).then(() => storeSegments([])),
    );
  return (
    <section aria-label={t("Disagreements")}>
      <h2>{t("Disagreements to settle ({count, number})", { count: all.length })}</h2>
      <label className="inline">
        {t("Reviewer")}
        <input dir="auto" value={reviewer} onChange={({ target }) => setReviewer(target.value)} />
      </label>
      {all.map((one) => (
        <DisagreementCard
          key={`${one.measure} ${one.source} ${one.text}`}
          disagreement={one}
          document={document}
          onSettle={(score) => settle(one, score)}
        />
      ))}
    </section>
  );
}

function DisagreementCard({
  disagreement: { source, text, measure, ratings, raw_ratings, segment_number },
  document,
  onSettle,
}: {
  disagreement: Disagreement;
  document: DocumentInfo;
  onSettle: (score: number) => void;
}): JSX.Element {
  const [typed, setTyped] = useState("");
  return (
    <form
      className="note dispute"
      onSubmit={(event) => {
        event.preventDefault();
        onSettle(Number(typed));
      }}
    >
      {segment_number !== null && (
        <span className="hint">{t("Segment {number, number}", { number: segment_number })}</span>
      )}
      <Marked text={source} language={document.from} />
      <Marked text={text} language={document.to} />
      <footer>
        <ul className="hint">
          {ratings.map(([annotator, rating, comment], index) => {
            const name = <bdi>{annotator}</bdi>;
            const value = <strong>{figure(rating, 0)}</strong>;
            const raw = figure(raw_ratings[index] ?? null, 0);
            return (
              <li key={annotator}>
                {measure === "rank"
                  ? rich("{name}: above {value}% of its rivals", { name, value })
                  : rich("{name}: {value} standardised, {raw} as given", { name, value, raw })}{" "}
                {comment && <q dir="auto">{comment}</q>}
              </li>
            );
          })}
        </ul>
        <input
          aria-label={t("The score that holds")}
          placeholder={t("0–100")}
          required
          size={5}
          value={typed}
          onChange={({ target }) => setTyped(digitsOf(target.value))}
        />
        <button>{t("Settle")}</button>
      </footer>
    </form>
  );
}
