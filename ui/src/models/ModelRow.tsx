import { CircleCheck, Download } from "lucide-react";
import { type JSX, useState } from "react";

import type { Pair } from "../backend/pair";
import type { Model, ModelCheck, Verified } from "../backend/types";
import { t } from "../messages";
import { Warnings } from "../parts/Problem";
import { arrow, size } from "../parts/wording";
import { checkModel, downloadModels, removeModel, useModels } from "../state/models";
import { ModelLocation, ModelSummary } from "./parts";

const VERIFIED: Record<Verified, string> = {
  real_weights: t("tested by us"),
  random_weights: t("tested only with a stand-in, never the real model"),
  source_only: t("not tested by us"),
};

export function ModelRow({ model, pair }: { model: Model; pair: Pair | null }): JSX.Element {
  const check = useModels(({ checks }) => checks.find((one) => one.model === model.id));
  const facts = [
    model.languages,
    model.memory_mb > 0 && t("{size} of memory", { size: size(model.memory_mb) }),
    model.licence,
    model.verified && VERIFIED[model.verified],
  ];
  return (
    <li className="option" data-model={model.id}>
      <ModelSummary model={model}>
        <span className="hint">{facts.filter(Boolean).join(" · ")}</span>
        {model.access_page !== null && !model.is_downloaded && (
          <span className="hint">
            {t("Accept its terms at {accessPage}, and set HF_TOKEN to a token of that account.", {
              accessPage: model.access_page,
            })}
          </span>
        )}
        {check && <Outcome check={check} />}
      </ModelSummary>
      <ModelLocation model={model} />
      <Actions model={model} pair={pair} />
    </li>
  );
}

function Actions({ model, pair }: { model: Model; pair: Pair | null }): JSX.Element {
  const isBusy = useModels(({ job }) => job !== null);
  const [isAsking, setIsAsking] = useState(false);
  const remove = (): void => {
    setIsAsking(false);
    void removeModel(model.id);
  };
  return (
    <fieldset className="inline" disabled={isBusy}>
      {model.kind === "catalog" && !model.is_downloaded ? (
        <button onClick={() => void downloadModels([model.id])}>
          <Download /> {t("Download")}
        </button>
      ) : isAsking ? (
        <>
          <button onClick={() => setIsAsking(false)}>{t("Keep")}</button>
          <button className="danger" onClick={remove}>
            {t("Yes, remove")}
          </button>
        </>
      ) : (
        <>
          {!model.is_encoder && <button onClick={() => void checkModel(model.id, pair)}>{t("Check")}</button>}
          <button onClick={() => setIsAsking(true)}>{t("Remove")}</button>
        </>
      )}
    </fieldset>
  );
}

function Outcome({ check: { failure, has_known_tokens, probe } }: { check: ModelCheck }): JSX.Element {
  if (failure !== null) return <Warnings warnings={[failure]} />;
  if (probe?.is_poor) {
    return (
      <Warnings
        warnings={[
          t("It translates “⁨{source}⁩” poorly, as “⁨{translation}⁩”", {
            source: probe.source,
            translation: probe.translation,
          }),
        ]}
      />
    );
  }
  return (
    <span className="passed">
      <CircleCheck />
      <span>
        {has_known_tokens ? t("Its token ids match.") : t("It loads.")}{" "}
        {probe && (
          <>
            <bdi>{probe.source}</bdi> {arrow()} <bdi>{probe.translation}</bdi>
          </>
        )}
      </span>
    </span>
  );
}
