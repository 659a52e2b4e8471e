import type { JSX } from "react";

import { t } from "../messages";
import { RemoteServerWarning } from "../models/parts";
import { Problem } from "../parts/Problem";
import { listOf } from "../parts/wording";
import type { ModelChoice } from "./useModelChoice";

/** Says which models will translate, with all that must be known about them while their list is folded away. */
export function ChosenModels({
  choice: { models, error, arms },
}: {
  choice: ModelChoice;
}): JSX.Element | null {
  if (error !== undefined) return <Problem message={error} />;
  if (!models || arms.length === 0) return null;
  const names = arms.map((arm) => models.find(({ id }) => id === arm)?.name ?? arm);
  const restricted = models.filter((model) => model.is_non_commercial && arms.includes(model.id));
  const gated = models.filter(
    (model) => model.access_page !== null && !model.is_downloaded && arms.includes(model.id),
  );
  return (
    <div className="chosen-models">
      <p className="hint">{t("The drafts come from {models}.", { models: listOf(names) })}</p>
      {restricted.map(({ id, name }) => (
        <span key={id} className="badge caution">
          {t("{name} is not for commercial work", { name })}
        </span>
      ))}
      {gated.map(({ id, name }) => (
        <span key={id} className="badge caution">
          {t("{name} needs access", { name })}
        </span>
      ))}
      <RemoteServerWarning arms={arms} />
    </div>
  );
}
