import type { JobEvent } from "../backend/commands";
import type { ArmFailure, FilledFrom, LanguageInfo, MatchKind, PolicyKind, Status } from "../backend/types";
import { interfaceDirection, interfaceLanguage, t } from "../messages";

export const POLICIES: Record<PolicyKind, { name: string; about: string }> = {
  ensemble: {
    name: t("The whole ensemble"),
    about: t(
      "The most trusted model writes first. Others run beside it, and their better words are taken in.",
    ),
  },
  ucb: {
    name: "UCB",
    about: t("Settles on the model that scores best, and now and then checks on the others."),
  },
  thompson: {
    name: t("Thompson sampling"),
    about: t("Picks each model as often as it is likely to be the best."),
  },
  linucb: { name: "LinUCB", about: t("Learns which model suits which kind of sentence.") },
  "neural-linucb": {
    name: t("Neural LinUCB"),
    about: t("Like LinUCB, with a small network. For long projects."),
  },
  dqn: { name: "DQN", about: t("A network learns which one model suits each sentence.") },
  smartgen: {
    name: "SmartGen",
    about: t("A network picks a few models for each sentence, and their best parts are fused."),
  },
  "smartgen++": {
    name: "SmartGen++",
    about: t("SmartGen, with more models called in to correct a weak candidate."),
  },
  random: { name: t("Random"), about: t("A baseline that ignores what it learns.") },
  all: {
    name: t("Every model"),
    about: t("Runs them all on each sentence and fuses their best parts. The slowest."),
  },
};

/** The name of a fused text, where a model's name is called for. */
export const FUSED = "(fused)";

export function followsDqn(policy: PolicyKind | null): boolean {
  return policy === "dqn" || policy === "smartgen" || policy === "smartgen++";
}

export function fuses(policy: PolicyKind | null): boolean {
  return policy === "all" || hasGroup(policy);
}

/** Whether a policy runs a few of the models on each sentence. */
export function hasGroup(policy: PolicyKind | null): boolean {
  return policy === "smartgen" || corrects(policy);
}

export function corrects(policy: PolicyKind | null): boolean {
  return policy === "ensemble" || policy === "smartgen++";
}

/** An arm's name for display. A file or a repository goes by the last part of its path. */
export function shortName(arm: string): string {
  if (arm === "(memory)") return t("Repaired match");
  return fileName(arm.replace(/^file:|\.tarjuman-adapter$/g, ""));
}

export const STATUSES: Record<Status, string> = {
  untranslated: t("Not translated"),
  machine: t("Machine translation"),
  edited: t("Edited"),
  confirmed: t("Confirmed"),
};

export const FILLED_FROM: Record<FilledFrom, { name: string; about: string }> = {
  file: { name: t("File"), about: t("The file came with this translation") },
  memory: { name: "100%", about: t("An exact match in the memory, so no model ran") },
  repetition: { name: t("Repeat"), about: t("Filled in from a repetition that was confirmed") },
  merge: {
    name: t("Mixed"),
    about: t("Merged from your words and a draft. It needs review, and no model replaces it"),
  },
};

export const MATCHES: Record<MatchKind, { name: string; status: string; about: string }> = {
  exact: { ...FILLED_FROM.memory, status: t("Exact match") },
  context: {
    name: t("Context"),
    status: t("Context match"),
    about: t("An exact match in the memory that also followed the same sentence, so no model ran"),
  },
};

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function size(megabytes: number): string {
  return megabytes < 1000
    ? t("{megabytes} MB", { megabytes: Math.round(megabytes) })
    : t("{gigabytes} GB", { gigabytes: (megabytes / 1000).toFixed(1) });
}

/** Capitalises a message, unless it starts with the name of a file or a model. */
export function sentence(message: string): string {
  return message
    .replace(/^Error: /, "")
    .replace(/^[a-z](?=[a-z]* (?!is left out|may be wrong))/, (first) => first.toUpperCase());
}

export function fileName(path: string): string {
  return path.split(/[/\\]/).pop() ?? path;
}

/** What a job is doing, and how much of that is done where this is known. */
export function activity(event: JobEvent): { text: string; share?: number } {
  switch (event.kind) {
    case "waiting":
      return {
        text: t("Waiting for another program (process {process}) that is translating this document", {
          process: event.process,
        }),
      };
    case "downloading": {
      const done = size(event.done_bytes / 1e6);
      const total = size(event.total_bytes / 1e6);
      return {
        text: t("Downloading {model}: {done} of {total}", { model: event.model, done, total }),
        share: event.done_bytes / event.total_bytes,
      };
    }
    case "loading":
      return { text: t("Loading {model}", { model: event.model }) };
    case "translating":
      return {
        text: t("Translating: {done} of {total, plural, one {# segment} other {# segments}}", {
          done: event.done,
          total: event.total,
        }),
        share: event.done / event.total,
      };
    case "scoring":
      return { text: t("Learning from your confirmed segments"), share: event.done / event.total };
    case "working":
      return { text: event.task, share: event.done / event.total };
    case "training": {
      if (event.seconds_left === null) return { text: t("Training"), share: event.share };
      const minutes = Math.ceil(event.seconds_left / 60);
      return {
        text: t("Training, about {minutes, plural, one {# minute} other {# minutes}} left", { minutes }),
        share: event.share,
      };
    }
    case "notice":
    case "warning":
      return { text: event.message };
  }
}

/** Two figures with as many decimals as tell them apart, so that a sentence never calls 0.01 less than 0.01. */
export function toldApart(first: number, second: number): [string, string] {
  const decimals = [2, 3, 4, 5, 6].find((places) => first.toFixed(places) !== second.toFixed(places)) ?? 2;
  return [first.toFixed(decimals), second.toFixed(decimals)];
}

export function describeFailure({ arm, cause }: ArmFailure): string {
  return t("{model} is left out: {cause}", { model: arm, cause });
}

/** Names joined as the window's language joins them, as in "a, b and c". */
export function listOf(names: string[]): string {
  return new Intl.ListFormat(locale()).format(names);
}

/** The locale of numbers, dates and lists. The window's English is British. */
export function locale(): string {
  return interfaceLanguage() === "en" ? "en-GB" : interfaceLanguage();
}

/** A language's name in the window's language, where the system knows it, and otherwise in English. */
export function languageName({ tag, name }: LanguageInfo): string {
  if (interfaceLanguage() === "en") return name;
  try {
    return new Intl.DisplayNames(locale(), { type: "language", fallback: "none" }).of(tag) ?? name;
  } catch {
    return name;
  }
}

/** An arrow that points the way in which the window is read. */
export function arrow(): string {
  return interfaceDirection() === "rtl" ? "←" : "→";
}

/** A document's languages, as in "English → Persian". */
export function languagePair({ from, to }: { from: LanguageInfo; to: LanguageInfo }): string {
  const names = [from, to].map(languageName);
  // The isolates keep names in Latin letters on the sides that the arrow has.
  return (interfaceDirection() === "rtl" ? names.map((name) => `\u2068${name}\u2069`) : names).join(
    ` ${arrow()} `,
  );
}

/** The device in a backend’s description: "CPU" in "CPU, int8". */
export function deviceOf(backend: string): string {
  return backend.replace(/, (?:int8|f32|bf16)\b/, "");
}
