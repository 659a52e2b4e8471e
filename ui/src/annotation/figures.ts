// How the figures of a report are written.

import type { Interval } from "../backend/types";
import { interfaceLanguage, t } from "../messages";

const MIN_P_VALUE = 0.001;

/** A number with so many decimals, or a dash if there is none. */
export function figure(value: number | null, decimals: number): string {
  if (value === null) return "–";
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  // The exact digits, with a half going to the even one, round as the exported report does.
  const format = new Intl.NumberFormat(interfaceLanguage(), { ...digits, roundingMode: "halfEven" });
  return format.format(value.toFixed(20) as Intl.StringNumericLiteral);
}

export function range(interval: Interval | null, decimals: number): string {
  if (!interval) return t("too few labels");
  return t("{low} to {high}", { low: figure(interval.low, decimals), high: figure(interval.high, decimals) });
}

export function pValue(value: number | null): string {
  if (value === null || value >= MIN_P_VALUE) return figure(value, 3);
  return t("under {limit}", { limit: figure(MIN_P_VALUE, 3) });
}
