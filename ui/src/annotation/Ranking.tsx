import type { JSX, ReactNode } from "react";

import type { ArmRanking, PairedTest, RankingCriterion } from "../backend/types";
import { rich, t } from "../messages";
import { shortName } from "../parts/wording";
import { figure, pValue, range } from "./figures";

const CRITERIA: Record<RankingCriterion, { title: string; column: string; about: string; decimals: number }> =
  {
    score: {
      title: t("Systems by score"),
      column: t("Score"),
      about: t("Higher is better. One annotator gave the scores, so they are not standardised."),
      decimals: 1,
    },
    rank: {
      title: t("Systems by rank"),
      column: t("Rivals beaten, %"),
      about: t("Higher is better, and a tie counts as half. These figures are not standardised."),
      decimals: 1,
    },
    mqm: {
      title: t("Systems by errors (MQM)"),
      column: t("Penalty per segment"),
      about: t(
        "Lower is better. A major error costs 5, a minor one 1, and minor punctuation 0.1. These figures are not standardised.",
      ),
      decimals: 2,
    },
    edit_rate: {
      title: t("Systems by edit rate"),
      column: t("Edits per 100 words"),
      about: t("Lower is better. This is the mean over the segments, and is not standardised."),
      decimals: 1,
    },
  };

export function SystemName({ name }: { name: string }): JSX.Element {
  return <bdi title={name}>{shortName(name)}</bdi>;
}

function conclusion({ arms, outcome }: ArmRanking): ReactNode {
  const first = <SystemName name={arms[0]?.arm ?? ""} />;
  switch (outcome.kind) {
    case "best":
      return rich("{first} is the best.", { first });
    case "unconfirmed":
      return rich("{first} comes first, but another measure does not confirm it.", { first });
    case "undecided":
      return rich("There are too few labels to tell {first} from {rival}.", {
        first,
        rival: <SystemName name={outcome.rival} />,
      });
    case "alone":
      return t("A ranking needs labels on two systems.");
  }
}

export function Ranking({ ranking }: { ranking: ArmRanking }): JSX.Element {
  const { measure, arms, tests, is_standardised: isStandardised } = ranking;
  const { title, column, about, decimals } = CRITERIA[measure];
  const isTested = tests.some((test) => test.p_value !== null);
  return (
    <section className="ranking" aria-label={title}>
      <h2>{title}</h2>
      <p className="conclusion">{conclusion(ranking)}</p>
      <table className="figures">
        <thead>
          <tr>
            <th>{t("System")}</th>
            <th>{isStandardised ? t("Standardised score") : column}</th>
            <th>{t("95% interval")}</th>
            {isStandardised && <th>{t("As given")}</th>}
            <th>{t("Segments")}</th>
            {isTested && <th>{t("Rank")}</th>}
            {isTested && <th>{t("Cluster")}</th>}
          </tr>
        </thead>
        <tbody>
          {arms.map(
            ({ arm, mean, raw_mean, interval, segments, cluster, rank_range: [best, worst] }, place) => (
              <tr key={arm} className={cluster < (arms[place + 1]?.cluster ?? 0) ? "cluster-end" : undefined}>
                <th>
                  <SystemName name={arm} />
                </th>
                <td>{figure(mean, decimals)}</td>
                <td>{range(interval, decimals)}</td>
                {isStandardised && <td>{figure(raw_mean, decimals)}</td>}
                <td>{figure(segments, 0)}</td>
                {isTested && (
                  <td>
                    {best === worst ? figure(best, 0) : t("{best, number}–{worst, number}", { best, worst })}
                  </td>
                )}
                {isTested && <td>{figure(cluster, 0)}</td>}
              </tr>
            ),
          )}
        </tbody>
      </table>
      <p className="hint">
        {isStandardised
          ? t(
              "Higher is better. Standardising evens out harsh and kind annotators. The order, the intervals and the tests use standardised scores.",
            )
          : about}
      </p>
      {isTested && (
        <p className="hint">
          {t("Each system beats all systems in later clusters by more than chance would explain.")}
        </p>
      )}
      {isTested && <PairedTests tests={tests} />}
    </section>
  );
}

function PairedTests({ tests }: { tests: PairedTest[] }): JSX.Element {
  return (
    <details>
      <summary>{t("Significance tests")}</summary>
      <table className="figures">
        <thead>
          <tr>
            <th>{t("Systems")}</th>
            <th>{t("Difference")}</th>
            <th>{t("p-value")}</th>
            <th>{t("After Holm")}</th>
            <th>{t("Better")}</th>
          </tr>
        </thead>
        <tbody>
          {tests.map(({ systems: [first, second], difference, p_value, holm_p_value, winner }, index) => (
            <tr key={index}>
              <th>
                {rich("{first} against {second}", {
                  first: <SystemName name={first} />,
                  second: <SystemName name={second} />,
                })}
              </th>
              <td>
                <bdi>{figure(difference, 2)}</bdi>
              </td>
              <td>{pValue(p_value)}</td>
              <td>{pValue(holm_p_value)}</td>
              <td>{winner === null ? "–" : <SystemName name={winner} />}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="hint">
        {t(
          "Each pair gets Wilcoxon’s signed-rank test on the segments that they share. A system is better where the p-value is under 0.05. Holm’s correction also allows for the number of tests.",
        )}
      </p>
    </details>
  );
}
