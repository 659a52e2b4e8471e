import { type JSX, useState } from "react";

import { t } from "../messages";
import { CommercialWork, ModelLocation, ModelSummary } from "../models/parts";
import { megabytesToDownload, useModelList } from "../models/useModelList";
import { Problem } from "../parts/Problem";
import { size } from "../parts/wording";
import { LanguageField } from "../setup/LanguageField";
import { changePreferences } from "../state/app";
import { downloadModels } from "../state/models";
import { runInBackground } from "../state/notices";

/** Asks for the user's language pair, and fetches the models for it. */
export function FirstStart(): JSX.Element {
  const [from, setFrom] = useState("en");
  const [to, setTo] = useState("");
  const { value, error, isStale } = useModelList(from, to);
  const isPair = from !== "" && to !== "" && value !== undefined && !isStale;
  // The quick model comes first, so that translating can start while the others arrive.
  const arms = isPair
    ? value.filter((model) => model.is_recommended).sort((a, b) => Number(b.is_quick) - Number(a.is_quick))
    : [];
  const needed = arms.length > 0 ? [...arms, ...(value ?? []).filter((model) => model.is_encoder)] : [];
  const megabytes = megabytesToDownload(needed);
  const go = async (): Promise<void> => {
    await changePreferences({ from, to });
    if (megabytes > 0) await downloadModels(needed.map(({ id }) => id));
  };
  return (
    <section className="recent first">
      <h2>{t("Which languages do you translate?")}</h2>
      <div className="columns">
        <LanguageField name="From" label={t("From")} tag={from} onChange={setFrom} />
        <LanguageField name="Into" label={t("Into")} tag={to} onChange={setTo} />
      </div>
      <CommercialWork />
      {error !== undefined && <Problem message={error} />}
      {isPair && arms.length === 0 && (
        <p className="empty">
          {t("No model is recommended for this pair. You can add your own under Models.")}
        </p>
      )}
      <div className="options">
        {needed.map((model) => (
          <div key={model.id} className="option">
            <ModelSummary model={model} />
            <ModelLocation model={model} />
          </div>
        ))}
      </div>
      <button className="primary" disabled={!isPair} onClick={() => runInBackground(go())}>
        {megabytes > 0 ? t("Download {size} and start", { size: size(megabytes) }) : t("Start")}
      </button>
      <p className="hint">
        {t(
          "You can open a file at once, and first drafts come as soon as one model is here. Models are downloaded once. After that Tarjuman needs no network.",
        )}
      </p>
    </section>
  );
}
