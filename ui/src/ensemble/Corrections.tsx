import type { JSX } from "react";

import type { Attempt, Correction, LanguageInfo } from "../backend/types";
import { t } from "../messages";
import { sentence, toldApart } from "../parts/wording";
import { Arm } from "./Arm";
import { differences } from "./spans";

const OUTCOMES = { kept: t("Kept"), rejected: t("Rejected"), unneeded: t("Not needed") };

export function Corrections({
  steps,
  language,
}: {
  steps: Correction[];
  language: LanguageInfo;
}): JSX.Element | null {
  if (steps.length === 0) return null;
  return (
    <section className="corrections">
      <h3>
        {t("Corrections")} <span>{t("For a candidate that lags behind")}</span>
      </h3>
      {steps.map(({ arm, margin, threshold, attempt }) => {
        const outcome = attempt ? (attempt.is_kept ? "kept" : "rejected") : "unneeded";
        const [gap, limit] = toldApart(margin, threshold);
        return (
          <article key={arm} className="candidate" data-outcome={outcome}>
            <header>
              <strong>
                <Arm name={arm} />
              </strong>
              <span className="badge">{OUTCOMES[outcome]}</span>
            </header>
            <p className="hint">
              {attempt
                ? t(
                    "Its reward was {gap} behind the candidate above it. A gap of {limit} or more calls for a correction.",
                    { gap, limit },
                  )
                : t(
                    "Its reward was only {gap} behind the candidate above it. A gap of {limit} or more calls for a correction.",
                    { gap, limit },
                  )}
            </p>
            {attempt && <Change attempt={attempt} language={language} />}
          </article>
        );
      })}
    </section>
  );
}

function Change({ attempt, language }: { attempt: Attempt; language: LanguageInfo }): JSX.Element {
  const { before, after, enhancer, prompt, objection, reward_before, reward_after } = attempt;
  if (enhancer === null && after === before.trim())
    return <p className="hint">{t("None of the other models’ words could safely be put into it.")}</p>;
  const letters = Array.from(before);
  const [from, to] = toldApart(reward_before, reward_after);
  return (
    <>
      <p className="text" lang={language.tag} dir={language.direction}>
        {differences(before, after).map(({ text, replaces }, place) =>
          replaces ? (
            <span key={place}>
              <del>{letters.slice(replaces.start, replaces.end).join("").trim()}</del>{" "}
              <ins>{text.trim()}</ins>{" "}
            </span>
          ) : (
            text
          ),
        )}
      </p>
      <p className="hint">
        {enhancer === null
          ? t("Repaired with other models’ words, which took its reward from {from} to {to}.", { from, to })
          : t("Rewritten by {model}, which took its reward from {from} to {to}.", {
              model: enhancer,
              from,
              to,
            })}{" "}
        {objection !== null && `${sentence(objection)}.`}
      </p>
      {prompt !== null && (
        <details>
          <summary>{t("The prompt")}</summary>
          <pre>{prompt}</pre>
        </details>
      )}
    </>
  );
}
