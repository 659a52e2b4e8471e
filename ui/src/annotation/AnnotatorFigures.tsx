import { type JSX, useState } from "react";

import type { AnnotatorAgreement, LabelReport } from "../backend/types";
import { rich, t } from "../messages";
import { figure, range } from "./figures";

interface Props {
  report: LabelReport;
  onWithdraw: (name: string) => void;
}

export function AnnotatorFigures({
  report: { annotators, agreement, scope },
  onWithdraw,
}: Props): JSX.Element {
  const [pendingRemoval, setPendingRemoval] = useState<string>();
  const confirmation = (labels: number): string =>
    scope.campaign === null
      ? t("{labels, plural, one {Withdraw # label} other {Withdraw # labels}}", { labels })
      : t("Withdraw from every campaign");
  return (
    <section aria-label={t("Annotators")}>
      <h2>{t("Annotators")}</h2>
      <table className="figures">
        <thead>
          <tr>
            <th>{t("Name")}</th>
            <th>{t("Labels")}</th>
            <th>{t("Mean as given")}</th>
            <th>{t("Seconds")}</th>
            <th>{t("Checks passed")}</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {annotators.map(({ name, labels, mean_score, seconds, checks, checks_passed }) => (
            <tr key={name}>
              <th>
                <bdi>{name}</bdi>
              </th>
              <td>{figure(labels, 0)}</td>
              <td>{figure(mean_score, 0)}</td>
              <td>{figure(seconds, 0)}</td>
              <td>
                {checks > 0
                  ? t("{part, number} of {whole, number}", { part: checks_passed, whole: checks })
                  : "–"}
              </td>
              <td>
                <button
                  className="quiet"
                  title={t("Withdraws all of this annotator’s labels. The log can restore them.")}
                  onBlur={() => setPendingRemoval(undefined)}
                  onClick={() => (pendingRemoval === name ? onWithdraw(name) : setPendingRemoval(name))}
                >
                  {pendingRemoval === name ? confirmation(labels) : t("Withdraw")}
                </button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {agreement.length === 0 && (
        <p className="hint">
          {t("Agreement is reported once two annotators have scored or ranked the same translations.")}
        </p>
      )}
      {agreement.map((one) => (
        <Agreement key={one.measure} agreement={one} />
      ))}
    </section>
  );
}

function Agreement({ agreement }: { agreement: AnnotatorAgreement }): JSX.Element {
  const { alpha, alpha_interval, raw_alpha, translations, pairs } = agreement;
  const values = {
    alpha: <strong>{figure(alpha, 2)}</strong>,
    interval: range(alpha_interval, 2),
    raw: figure(raw_alpha, 2),
    translations,
  };
  return (
    <div className="agreement">
      <p>
        {agreement.is_standardised
          ? rich(
              "Agreement on standardised scores is {alpha} (95% interval: {interval}), over {translations, plural, one {# translation} other {# translations}}. On the scores as given, it is {raw}.",
              values,
            )
          : rich(
              "Agreement on ranks is {alpha} (95% interval: {interval}), over {translations, plural, one {# translation} other {# translations}}.",
              values,
            )}
      </p>
      <p className="hint">{t("This is Krippendorff’s alpha: 1 is full agreement, and 0 is chance.")}</p>
      {pairs.map(({ annotators: [first, second], tau }, index) => (
        <p key={index} className="hint">
          {rich("Kendall’s tau of {first} and {second}: {tau}", {
            first: <bdi>{first}</bdi>,
            second: <bdi>{second}</bdi>,
            tau: <bdi>{figure(tau, 2)}</bdi>,
          })}
        </p>
      ))}
    </div>
  );
}
