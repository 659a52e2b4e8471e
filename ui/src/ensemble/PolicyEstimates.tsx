import { Check } from "lucide-react";
import { type JSX, useMemo } from "react";

import { backend } from "../backend/commands";
import type { Stop, Trace } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { explain } from "../inspector/ChoicePanel";
import { TryArm } from "../inspector/TryArm";
import { t } from "../messages";
import { Explained } from "../parts/Explained";
import { Warnings } from "../parts/Problem";
import { describeFailure, followsDqn, POLICIES, shortName } from "../parts/wording";
import { Arm } from "./Arm";

const STOPS: Record<Stop, string> = {
  easy: t("The first translation scored high, so the job did not need the rest."),
  agreed: t("The first two agreed, so the job did not need the rest."),
};

/** What the bandit and the DQN expected of each arm, whichever of them decided. */
export function PolicyEstimates({ segment, trace }: { segment: number; trace: Trace }): JSX.Element {
  const { choice, candidates, failures, notes } = trace;
  // A job that a bandit drives does not train the DQN, so its view is asked for here.
  const asked = useQuery(
    useMemo(() => (trace.group ? null : () => backend.dqnView(segment)), [segment, trace]),
  );
  const group = trace.group ?? (asked.isStale ? null : (asked.value ?? null));
  const isDqn = followsDqn(trace.policy) && group !== null;
  const arms = (isDqn ? group.arms : (choice?.arms ?? [])).map(({ arm }) => arm);
  const policy = POLICIES[trace.policy ?? choice?.policy ?? "ucb"];
  return (
    <section className="advisers">
      <h3>
        {t("Who was asked")}{" "}
        <span>
          <Explained about={policy.about}>{policy.name}</Explained>
        </span>
      </h3>
      <p>{explainChoice(trace, isDqn)}</p>
      {trace.is_first_draft && (
        <p className="hint">{t("This is a first draft. The other models have yet to write.")}</p>
      )}
      <table>
        <thead>
          <tr>
            <th>{t("Expected quality")}</th>
            <th aria-current={!isDqn}>
              <Explained
                about={t(
                  "The bandit judges each model by its record in your jobs. Its figure is the reward that it expected from the model, from 0 to 1.",
                )}
              >
                {t("Bandit")}
              </Explained>
            </th>
            <th aria-current={isDqn}>
              <Explained
                about={
                  trace.group
                    ? t(
                        "The DQN is a small network that reads the sentence and picks a group of models. Its figure, the Q-value, is higher for a model that it expected more of.",
                      )
                    : t(
                        "The DQN is a small network that reads the sentence and picks a group of models. It was not asked for this draft, so its figure, the Q-value, is what it would expect now.",
                      )
                }
              >
                DQN
              </Explained>
            </th>
            <td />
          </tr>
        </thead>
        <tbody>
          {arms.map((arm) => {
            const bandit = choice?.arms.find((one) => one.arm === arm);
            const dqn = group?.arms.find((one) => one.arm === arm);
            const bonus = Math.abs(bandit?.bonus ?? 0);
            return (
              <tr key={arm}>
                <th>
                  <Arm name={arm} />
                </th>
                <PolicyEstimate value={bandit?.estimate} bonus={bonus} isChosen={bandit?.chosen} />
                {group && !dqn ? (
                  <td>
                    <Explained
                      about={t("This model has been clearly worse, so the DQN was not asked about it.")}
                    >
                      –
                    </Explained>
                  </td>
                ) : (
                  <PolicyEstimate value={dqn?.value} bonus={0} isChosen={dqn?.chosen} />
                )}
                <td>
                  {candidates.some((one) => one.arm === arm) ? (
                    <span className="hint">{t("ran")}</span>
                  ) : (
                    <TryArm segment={segment} arm={arm} label={t("Run")} isNarrow />
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <Warnings warnings={[...failures.map(describeFailure), ...notes]} />
    </section>
  );
}

function explainChoice({ choice, group, stop }: Trace, isDqn: boolean): string {
  if (isDqn && group) {
    const models = group.arms.flatMap(({ arm, chosen }) => (chosen ? [shortName(arm)] : [])).join(", ");
    const why = group.is_exploring
      ? t("It is still trying models out.")
      : t("It expected the most of them here.");
    return `${t("The DQN picked {models}.", { models })} ${stop ? STOPS[stop] : why}`;
  }
  if (!choice) return "";
  return `${explain(choice)}  ${stop ? STOPS[stop] : ""}`.trim();
}

function PolicyEstimate({
  value,
  bonus,
  isChosen,
}: {
  value?: number | null;
  bonus: number;
  isChosen?: boolean;
}): JSX.Element {
  return (
    <td aria-current={isChosen}>
      {isChosen && <Check aria-label={t("Picked")} />}
      {value?.toFixed(2) ?? (
        <Explained about={t("This model had not been tried, so nothing was expected of it yet.")}>
          {t("new")}
        </Explained>
      )}
      {bonus > 0 && typeof value === "number" && (
        <small>
          {" "}
          <Explained
            about={t(
              "The bonus: how unsure the bandit is of this figure. It shrinks as the model is tried, and gives a little-tried model its turn.",
            )}
          >
            ±{bonus.toFixed(2)}
          </Explained>
        </small>
      )}
    </td>
  );
}
