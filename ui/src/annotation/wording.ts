import type { ErrorCategory, Exercise, LabelTask, Severity } from "../backend/types";
import { t } from "../messages";

export const TASKS: Record<LabelTask, { name: string; about: string }> = {
  score: { name: t("Score"), about: t("Give each translation a score from 0 to 100.") },
  rank: {
    name: t("Rank or choose"),
    about: t(
      "Number the translations from 1, the best. Equal numbers tie, and those that you leave empty tie for last.",
    ),
  },
  spans: {
    name: t("Mark errors"),
    about: t("Mark each error with its severity and category, and then score the translation."),
  },
  post_edit: { name: t("Post-edit"), about: t("Correct each translation, with as few changes as it needs.") },
};

export const ANCHORS = [
  [0, t("Nonsense. Nearly all of the meaning is lost.")],
  [33, t("Some meaning is kept, but large parts are missing or wrong.")],
  [66, t("Most of the meaning is kept, with a few mistakes of language.")],
  [100, t("The meaning is whole, and the language is right.")],
] as const;

export const SEVERITIES: Record<Severity, string> = { minor: t("minor"), major: t("major") };

/** The error categories of MQM, each with its name and its keyboard shortcut. */
const MQM = new Map<ErrorCategory, { name: string; key: string }>([
  ["mistranslation", { name: t("mistranslation"), key: "M" }],
  ["omission", { name: t("omission"), key: "O" }],
  ["addition", { name: t("addition"), key: "A" }],
  ["untranslated", { name: t("untranslated"), key: "U" }],
  ["terminology", { name: t("terminology"), key: "T" }],
  ["grammar", { name: t("grammar"), key: "G" }],
  ["spelling", { name: t("spelling"), key: "S" }],
  ["punctuation", { name: t("punctuation"), key: "P" }],
  ["style", { name: t("style"), key: "Y" }],
  ["locale", { name: t("locale"), key: "L" }],
  ["other", { name: t("other"), key: "X" }],
]);

export const MQM_CATEGORIES = [...MQM.keys()];

/** A category's name in the window's language. A lead's own category is shown as it was typed. */
export function categoryName(category: ErrorCategory): string {
  return MQM.get(category)?.name ?? category;
}

/** Each category's keyboard shortcut. A lead's own takes the first free letter of its name, or of the alphabet. */
export function categoryKeys(categories: ErrorCategory[]): Map<ErrorCategory, string> {
  const keys = new Map<ErrorCategory, string>();
  for (const [category, { key }] of MQM) if (categories.includes(category)) keys.set(category, key);
  for (const category of categories.filter((one) => !MQM.has(one))) {
    const letters = `${category.toUpperCase()}ABCDEFGHIJKLMNOPQRSTUVWXYZ`.match(/[A-Z]/g) ?? [];
    const free = letters.find((letter) => ![...keys.values()].includes(letter));
    if (free !== undefined) keys.set(category, free);
  }
  return keys;
}

/** What an exercise of the tutorial asks for. */
export function instructionFor(exercise: Exercise, task: LabelTask): string {
  switch (exercise) {
    case "stray_word":
      return task === "post_edit"
        ? t("A word of the source stands in this translation. Delete it, and keep the rest.")
        : t(
            "A word of the source stands in this translation. Pick just that word, mark it as minor or major, and give a score.",
          );
    case "omission":
      if (task === "post_edit") return t("This translation stops half way. Finish it.");
      return task === "spans"
        ? t(
            "One translation stops half way. Mark the box “missing” at its end, and score it below the other.",
          )
        : t("One translation stops half way. Put it below the other.");
    case "garbled":
      return task === "spans"
        ? t(
            "One translation has its words out of order. Mark a major error in it, and score it below the other.",
          )
        : t("One translation has its words out of order. Put it below the other.");
    case "untranslated":
      return t("One text is not translated at all. Put it below the other.");
  }
}
