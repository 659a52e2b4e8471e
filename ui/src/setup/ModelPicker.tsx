import { type JSX, useState } from "react";

import { t } from "../messages";
import { ModelLocation, ModelSummary } from "../models/parts";
import { Problem } from "../parts/Problem";
import type { ModelChoice } from "./useModelChoice";

export function ModelPicker({
  choice: { models, error, arms, setArms },
}: {
  choice: ModelChoice;
}): JSX.Element {
  const [typed, setTyped] = useState("");
  if (error !== undefined) return <Problem message={error} />;
  if (!models) return <p className="empty">{t("Choose both languages to see the models for them.")}</p>;
  const listed = models.filter((model) => !model.is_encoder);
  const others = arms.filter((arm) => !listed.some(({ id }) => id === arm));
  const toggle = (arm: string): void =>
    setArms(arms.includes(arm) ? arms.filter((one) => one !== arm) : [...arms, arm]);
  const add = (): void => {
    if (typed.trim() !== "" && !arms.includes(typed.trim())) toggle(typed.trim());
    setTyped("");
  };
  return (
    <fieldset className="models">
      <legend>{t("Models")}</legend>
      {listed.length === 0 && (
        <p className="empty">
          {t("The catalog has no model for this pair. Name one below, or translate by hand.")}
        </p>
      )}
      <div className="options">
        {listed.map((model) => (
          <label key={model.id} className="option">
            <input
              type="checkbox"
              value={model.id}
              checked={arms.includes(model.id)}
              onChange={() => toggle(model.id)}
            />
            <ModelSummary model={model} />
            <ModelLocation model={model} />
          </label>
        ))}
        {others.map((arm) => (
          <label key={arm} className="option">
            <input type="checkbox" checked onChange={() => toggle(arm)} />
            <strong>{arm}</strong>
          </label>
        ))}
      </div>
      <div className="inline">
        <input
          aria-label={t("Another model")}
          placeholder={t("Another model: a repository, a folder, an adapter, or file:PATH")}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            add();
          }}
        />
        <button type="button" onClick={add}>
          {t("Add")}
        </button>
      </div>
    </fieldset>
  );
}
