import type { JSX } from "react";

import type { DocumentInfo, ProjectHit } from "../backend/types";
import { rich, t } from "../messages";
import { Marked } from "../parts/Marked";
import { shortName } from "../parts/wording";
import { VerdictButtons, VerdictComment } from "./Verdict";
import { decimals } from "./wording";

interface Props {
  row: ProjectHit;
  document: DocumentInfo;
  onJudge: (isRight: boolean | null, comment: string | null) => void;
  onVisit: () => void;
}

export function HitRow({ row, document: { from, to }, onJudge, onVisit }: Props): JSX.Element {
  const { hit, verdict, translations } = row;
  return (
    <tr>
      <td>
        <strong>
          <bdi lang={from.tag}>{hit.concept}</bdi>
        </strong>
        {hit.rendering && (
          <p>
            <span className="hint">{t("Rendering")}</span> <bdi lang={to.tag}>{hit.rendering}</bdi>
          </p>
        )}
        <p>
          <span className={hit.is_confident ? "score good" : "score"}>{decimals(hit.score)}</span>{" "}
          <span className="hint">{hit.is_confident ? t("Shown") : t("Held back")}</span>
        </p>
        <button className="quiet wrapping" title={t("Go to the segment")} onClick={onVisit}>
          <span>
            {rich("{name}, segment {number}", { name: <bdi>{row.document_name}</bdi>, number: row.number })}
          </span>
        </button>
      </td>
      <td>
        <Marked text={row.source} language={from} spans={[hit.span]} />
        <Marked text={row.target} language={to} spans={row.rendered} />
      </td>
      <td>
        {translations && (
          <div className="both-ways">
            <span className="hint">{t("Without")}</span>
            <Marked text={translations.without} language={to} />
            <span className="hint">{t("With")}</span>
            <Marked text={translations.with} language={to} />
            <span className="hint uses">{t("By {model}", { model: shortName(translations.arm) })}</span>
          </div>
        )}
      </td>
      <td>
        <VerdictButtons verdict={verdict} onJudge={onJudge} />
        <VerdictComment verdict={verdict} onJudge={onJudge} />
      </td>
    </tr>
  );
}
