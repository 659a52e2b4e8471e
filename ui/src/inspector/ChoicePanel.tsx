import { Fragment, type JSX } from "react";

import type { ArmFailure, Choice, Reason } from "../backend/types";
import { t } from "../messages";
import { Explained } from "../parts/Explained";
import { Meter } from "../parts/Meter";
import { Warnings } from "../parts/Problem";
import { describeFailure, POLICIES, shortName } from "../parts/wording";

const REASONS: Record<Reason, (models: string) => string> = {
  only_arm: (models) => t("{models} was the only model to choose from.", { models }),
  first_try: (models) =>
    t("{models} had not been tried yet. Each model gets a turn before any is trusted.", { models }),
  best_estimate: (models) => t("{models} was expected to do best.", { models }),
  exploring: (models) => t("{models} has been tried little, and got a turn to prove itself.", { models }),
  random: (models) => t("{models} was drawn at random.", { models }),
  all_arms: (models) => t("{models} all ran, and their translations were ranked and fused.", { models }),
  trusted: (models) =>
    t("{models} were chosen: first the most trusted model, and then those that are not clearly worse.", {
      models,
    }),
  retrial: (models) =>
    t(
      "{models} were chosen: first the most trusted model, and last one that has been clearly worse, to check on it.",
      { models },
    ),
};

/** The chosen models' names, and the rest of a sentence that says why. */
export function explain({ arms, reason }: Choice): string {
  const names = arms.filter((arm) => arm.chosen).map(({ arm }) => shortName(arm));
  const isAlone = reason === "trusted" && names.length === 1;
  const models = names.join(", ");
  return isAlone
    ? t("{models} is the most trusted model, and ran alone.", { models })
    : REASONS[reason](models);
}

export function ChoicePanel({ choice, failures }: { choice: Choice; failures: ArmFailure[] }): JSX.Element {
  const policy = POLICIES[choice.policy];
  return (
    <section className="choice">
      <h3>
        {t("Why this model")}{" "}
        <span>
          <Explained about={policy.about}>{policy.name}</Explained>
        </span>
      </h3>
      <p>{explain(choice)}</p>
      <table>
        <thead>
          <tr>
            <th>{t("Model")}</th>
            <th>
              <Explained about={t("The quality that was expected of this model, from 0 to 1.")}>
                {t("Estimate")}
              </Explained>
            </th>
            <th>
              <Explained
                about={t("Added to the estimate, so that a model with few turns gets more of them.")}
              >
                {t("Bonus")}
              </Explained>
            </th>
            <th>
              <Explained about={t("How often this model had been chosen before.")}>{t("Pulls")}</Explained>
            </th>
          </tr>
        </thead>
        <tbody>
          {choice.arms.map(({ arm, estimate, bonus, pulls, chosen }) => (
            <Fragment key={arm}>
              <tr aria-current={chosen}>
                <th title={arm}>{shortName(arm)}</th>
                <td>{estimate?.toFixed(3) ?? "–"}</td>
                <td>{pulls === 0 ? "–" : `${bonus < 0 ? "−" : "+"}${Math.abs(bonus).toFixed(3)}`}</td>
                <td>{pulls}</td>
              </tr>
              <tr aria-current={chosen} className="bar">
                <td colSpan={4}>
                  <Bar choice={choice} estimate={estimate} bonus={bonus} />
                </td>
              </tr>
            </Fragment>
          ))}
        </tbody>
      </table>
      <Warnings warnings={failures.map(describeFailure)} />
    </section>
  );
}

function Bar({
  choice,
  estimate,
  bonus,
}: {
  choice: Choice;
  estimate: number | null;
  bonus: number;
}): JSX.Element {
  const longest = Math.max(1, ...choice.arms.map((arm) => (arm.estimate ?? 0) + arm.bonus));
  return (
    <Meter
      label={t("Estimate and bonus")}
      solid={(estimate ?? 0) / longest}
      lighter={estimate === null ? 0 : bonus / longest}
    />
  );
}
