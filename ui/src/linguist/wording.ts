import type { NoteHit, NoteMeans, ScoreFormula, Strategy } from "../backend/types";
import { interfaceLanguage, t } from "../messages";

export const STRATEGIES: Record<Strategy, { name: string; about: string }> = {
  literal: { name: t("Literal"), about: t("Word for word. Instruction models are told so.") },
  explanatory: {
    name: t("Explanatory"),
    about: t("Keep it, and explain it. Instruction models are told so."),
  },
  adapted: {
    name: t("Adapted"),
    about: t("Give its meaning. Every model is made to write the rendering, or translates the paraphrase."),
  },
};

/** How a model was given a note. */
export const MEANS: Record<NoteMeans, (model: string) => string> = {
  prompt: (model) => t("{model} had it in its prompt.", { model }),
  rendering: (model) => t("{model} was made to write the rendering.", { model }),
  paraphrase: (model) => t("{model} translated the paraphrase.", { model }),
  attention: (model) => t("{model} attended to it beside the source.", { model }),
};

/** A score with as many decimals as the threshold has. */
export function decimals(score: number): string {
  return score.toLocaleString(interfaceLanguage(), { minimumFractionDigits: 3, maximumFractionDigits: 3 });
}

/** Whether a hit reaches the translator, and why, where its score alone does not say so. */
export function standing({ verdict, is_confident, score, span }: NoteHit, limit: number): string {
  const threshold = decimals(limit);
  if (verdict !== null) return verdict ? t("Shown: judged right") : t("Held back: judged wrong");
  if (is_confident)
    return score >= limit
      ? t("Shown: {threshold} or more", { threshold })
      : t("Shown: the whole concept is there");
  if (score < limit) return t("Held back: below {threshold}", { threshold });
  return span ? t("Held back: a better hit has its words") : t("Held back: none of its words is there");
}

/** The sum that gives a hit's score. */
export function scoreSum({ lexical, dense }: NoteHit, formula: ScoreFormula): string {
  const words = { wordWeight: formula.lexical_weight, words: decimals(lexical) };
  if (dense === null || formula.mean_dense === null) return t("{wordWeight, number} × words {words}", words);
  return t(
    "{wordWeight, number} × words {words} + {meaningWeight, number} × (meaning {meaning} − average {mean})",
    {
      ...words,
      meaningWeight: formula.dense_weight,
      meaning: decimals(dense),
      mean: decimals(formula.mean_dense),
    },
  );
}
