import { save } from "@tauri-apps/plugin-dialog";
import { type JSX, useCallback, useState } from "react";

import { backend } from "../backend/commands";
import type { BilledUnit, Quote, Rates } from "../backend/types";
import { useQuery } from "../backend/useQuery";
import { interfaceLanguage, t } from "../messages";
import { Modal } from "../parts/Modal";
import { Problem } from "../parts/Problem";
import { useAsyncAction } from "../parts/useAsyncAction";
import { afterSaving } from "../state/editing";
import { jobName } from "./actions";

function figure(number: number, decimals = 0): string {
  return number.toLocaleString(interfaceLanguage(), {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
}

export function QuoteDialog(): JSX.Element {
  const [rates, setRates] = useState<Rates | null>(null);
  const {
    value: quote,
    error,
    isStale,
  } = useQuery(useCallback(() => afterSaving(() => backend.quote(rates)), [rates]));
  const { isBusy, outcome, run } = useAsyncAction();
  const current = rates ?? quote?.rates;
  const exportQuote = async (used: Rates): Promise<string[]> => {
    const filters = [
      { name: t("Word document"), extensions: ["docx"] },
      { name: t("Table"), extensions: ["csv"] },
    ];
    const path = await save({
      title: t("Export the quote"),
      defaultPath: `${jobName()}.quote.docx`,
      filters,
    });
    if (path === null) return [];
    await backend.exportQuote(used, path);
    return [t("Exported to {path}", { path })];
  };
  return (
    <Modal title={t("Quote")} isWide>
      <div className="body quote">
        {error !== undefined && <Problem message={error} />}
        {!quote && error === undefined && (
          <p className="hint">{t("Looking each segment up in the memory…")}</p>
        )}
        {current && <RateFields rates={current} onChange={setRates} />}
        {quote && current && <Bands quote={quote} rates={current} onChange={setRates} />}
        {outcome}
      </div>
      <footer>
        <span className="hint">
          {t("All files are counted. The rates are kept for this project, and for its client’s next job.")}
        </span>
        <button
          className="primary"
          disabled={!quote || isStale || isBusy}
          onClick={() => quote && run(() => exportQuote(quote.rates))}
        >
          {t("Export the quote")}
        </button>
      </footer>
    </Modal>
  );
}

interface RatesProps {
  rates: Rates;
  onChange: (rates: Rates) => void;
}

function RateFields({ rates, onChange }: RatesProps): JSX.Element {
  return (
    <div className="rates">
      <label>
        {t("Rate")}
        <NumberField
          name={t("Rate")}
          value={rates.price}
          onChange={(price) => onChange({ ...rates, price })}
        />
      </label>
      <label>
        {t("For each")}
        <select
          value={rates.unit}
          onChange={({ target }) => onChange({ ...rates, unit: target.value as BilledUnit })}
        >
          <option value="word">{t("Word")}</option>
          <option value="character">{t("Character")}</option>
        </select>
      </label>
      <label>
        {t("Currency")}
        <input
          name="currency"
          dir="auto"
          value={rates.currency}
          onChange={({ target }) => onChange({ ...rates, currency: target.value })}
        />
      </label>
      <label>
        {t("Minimum charge")}
        <NumberField
          name={t("Minimum charge")}
          value={rates.minimum}
          onChange={(minimum) => onChange({ ...rates, minimum })}
        />
      </label>
    </div>
  );
}

function Bands({ quote, rates, onChange }: RatesProps & { quote: Quote }): JSX.Element {
  const { lines, volume, weighted, subtotal, total } = quote;
  const names = [
    t("Band"),
    t("Segments"),
    t("Words"),
    t("Characters"),
    t("Weight, %"),
    rates.unit === "word" ? t("Weighted words") : t("Weighted characters"),
    t("Amount {currency}", { currency: rates.currency }),
  ];
  return (
    <table className="figures">
      <thead>
        <tr>
          {names.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map((line) => (
          <tr key={line.band}>
            <th>{line.name}</th>
            <td>{figure(line.segments)}</td>
            <td>{figure(line.words)}</td>
            <td>{figure(line.characters)}</td>
            <td>
              <NumberField
                name={t("Weight of {band}", { band: line.name })}
                value={line.weight}
                onChange={(weight) =>
                  onChange({ ...rates, weights: { ...rates.weights, [line.band]: weight } })
                }
              />
            </td>
            <td>{figure(line.weighted, 1)}</td>
            <td>{figure(line.amount, 2)}</td>
          </tr>
        ))}
        <tr className="total">
          <th>{total > subtotal ? t("Total, at the minimum charge") : t("Total")}</th>
          <td>{figure(volume.segments)}</td>
          <td>{figure(volume.words)}</td>
          <td>{figure(volume.characters)}</td>
          <td />
          <td>{figure(weighted, 1)}</td>
          <td>{figure(total, 2)}</td>
        </tr>
      </tbody>
    </table>
  );
}

/** A number from 0, with a decimal point or comma. "1,500" could be either of two, and is not taken. */
function NumberField({
  name,
  value,
  onChange,
}: {
  name: string;
  value: number;
  onChange: (value: number) => void;
}): JSX.Element {
  const [problem, setProblem] = useState("");
  const read = (typed: string): void => {
    const isValid = /^\d{0,9}([.,]\d*)?$/.test(typed) && !/^[1-9]\d{0,2},\d{3}$/.test(typed);
    setProblem(isValid ? "" : t("Write a number such as 0.12 or 1500"));
    if (isValid) onChange(Number(`0${typed.replace(",", ".")}`));
  };
  return (
    <>
      <input
        aria-label={name}
        aria-invalid={problem !== ""}
        inputMode="decimal"
        placeholder="0"
        defaultValue={value || ""}
        onChange={({ target }) => read(target.value.trim())}
      />
      {problem && <span className="forbidden">{problem}</span>}
    </>
  );
}
