import { Fragment, type JSX } from "react";

import type { Candidate, DocumentInfo, Segment, Trace } from "../backend/types";
import { focusEditor } from "../editor/handle";
import { rich, t } from "../messages";
import { Warnings } from "../parts/Problem";
import { Score } from "../parts/Score";
import { FUSED, fuses, shortName } from "../parts/wording";
import { replace } from "../state/editing";
import { Arm, useTint } from "./Arm";

interface Props {
  segment: Segment;
  trace: Trace;
  document: DocumentInfo;
}

/** The fused translation, coloured by where its words came from. */
export function Result({ segment, trace, document }: Props): JSX.Element {
  const tint = useTint();
  if (!trace.fusion) {
    const tried = fuses(trace.policy) && trace.candidates.length > 1;
    const model = <Arm name={trace.candidates[0]?.arm ?? ""} />;
    return (
      <section className="result">
        <h3>{t("Result")}</h3>
        <p>
          {tried
            ? rich("{model} was taken whole: no other model’s words improved on it.", { model })
            : rich("{model} was taken whole.", { model })}
        </p>
        <Outscored trace={trace} />
      </section>
    );
  }
  const { candidate, origins, objection } = trace.fusion;
  const letters = Array.from(candidate.text);
  const isInUse = candidate.text === segment.target.text;
  const use = (): void => {
    replace({ text: candidate.text, tags: candidate.tags }, FUSED);
    focusEditor();
  };
  return (
    <section className="result">
      <h3>
        {t("Result")}{" "}
        <span>
          {trace.fusion.model
            ? t("Written by the fusion model")
            : t("The best candidate, with better words from others")}
        </span>
      </h3>
      <article className="candidate" aria-current={isInUse}>
        <header>
          <span className="origins">
            {[...new Set(origins.map(({ arm }) => arm))].map((arm) => (
              <Arm key={arm} name={arm} />
            ))}
          </span>
          {candidate.quality && <Score estimate={candidate.quality} document={document} isLabelled />}
          <button className="quiet" disabled={isInUse} onClick={use}>
            {isInUse ? t("In use") : t("Use")} <kbd>Ctrl+0</kbd>
          </button>
        </header>
        <p className="text" lang={document.to.tag} dir={document.to.direction}>
          {origins.map(({ start, end, arm }) => (
            <Fragment key={start}>
              <span className="origin" style={tint(arm)} title={t("From {model}", { model: shortName(arm) })}>
                {letters.slice(start, end).join("")}
              </span>{" "}
            </Fragment>
          ))}
        </p>
        <Warnings
          warnings={[
            ...candidate.warnings,
            ...(objection === null ? [] : [t("Not used: {objection}", { objection })]),
          ]}
        />
      </article>
      <Outscored trace={trace} />
    </section>
  );
}

/** Says why the best candidate won, where another has a higher score. */
function Outscored({ trace }: { trace: Trace }): JSX.Element | null {
  const [best, ...others] = trace.candidates;
  const score = (candidate: Candidate): number => candidate.quality?.score ?? 0;
  if (trace.policy !== "ensemble" || !best) return null;
  const rival = others.find(
    (other) =>
      score(other) > score(best) + 0.01 && other.reward !== null && other.reward < (best.reward ?? 0),
  );
  if (!rival) return null;
  return (
    <p className="hint">
      {t(
        "{rival} has the higher score here. But a score is only an estimate, and {best} has more support from the models that are trusted. Your confirmations change that trust.",
        { rival: shortName(rival.arm), best: shortName(best.arm) },
      )}
    </p>
  );
}
