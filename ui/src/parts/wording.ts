import type { JobEvent } from "../backend/commands";
import type { FilledFrom, MatchKind, PolicyKind, Status } from "../backend/types";

export const POLICIES: Record<PolicyKind, { name: string; about: string }> = {
  ensemble: {
    name: "The whole ensemble",
    about: "The most trusted model writes first. Others run beside it, and their better words are taken in.",
  },
  ucb: {
    name: "UCB",
    about: "Settles on the model that scores best, and now and then checks on the others.",
  },
  thompson: { name: "Thompson sampling", about: "Picks each model as often as it is likely to be the best." },
  linucb: { name: "LinUCB", about: "Learns which model suits which kind of sentence." },
  "neural-linucb": { name: "Neural LinUCB", about: "Like LinUCB, with a small network. For long projects." },
  dqn: { name: "DQN", about: "A network learns which one model suits each sentence." },
  smartgen: {
    name: "SmartGen",
    about: "A network picks a few models for each sentence, and their best parts are fused.",
  },
  "smartgen++": {
    name: "SmartGen++",
    about: "SmartGen, with more models called in to correct a weak candidate.",
  },
  random: { name: "Random", about: "A baseline that ignores what it learns." },
  all: {
    name: "Every model",
    about: "Runs them all on each sentence and fuses their best parts. The slowest.",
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
  if (arm === "(memory)") return "Repaired match";
  return fileName(arm.replace(/^file:|\.tarjuman-adapter$/g, ""));
}

export const STATUSES: Record<Status, string> = {
  untranslated: "Not translated",
  machine: "Machine translation",
  edited: "Edited",
  confirmed: "Confirmed",
};

export const FILLED_FROM: Record<FilledFrom, { name: string; about: string }> = {
  file: { name: "File", about: "The file came with this translation" },
  memory: { name: "100%", about: "An exact match in the memory, so no model ran" },
  repetition: { name: "Rep.", about: "Filled in from a repetition that was confirmed" },
  merge: {
    name: "Mixed",
    about: "Merged from your words and a draft. It needs review, and no model replaces it",
  },
};

export const MATCHES: Record<MatchKind, { name: string; status: string; about: string }> = {
  exact: { ...FILLED_FROM.memory, status: "Exact match" },
  context: {
    name: "Context",
    status: "Context match",
    about: "An exact match in the memory that also followed the same sentence, so no model ran",
  },
};

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function size(megabytes: number): string {
  return megabytes < 1000 ? `${Math.round(megabytes)} MB` : `${(megabytes / 1000).toFixed(1)} GB`;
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
        text: `Waiting for another program (process ${event.process}) that is translating this document`,
      };
    case "downloading": {
      const amount = `${size(event.done_bytes / 1e6)} of ${size(event.total_bytes / 1e6)}`;
      return { text: `Downloading ${event.model}: ${amount}`, share: event.done_bytes / event.total_bytes };
    }
    case "loading":
      return { text: `Loading ${event.model}` };
    case "translating":
      return {
        text: `Translating: ${event.done} of ${count(event.total, "segment")}`,
        share: event.done / event.total,
      };
    case "scoring":
      return { text: "Learning from your confirmed segments", share: event.done / event.total };
    case "working":
      return { text: event.task, share: event.done / event.total };
    case "training": {
      const left =
        event.seconds_left === null
          ? ""
          : `, about ${count(Math.ceil(event.seconds_left / 60), "minute")} left`;
      return { text: `Training${left}`, share: event.share };
    }
    case "notice":
    case "warning":
      return { text: event.message };
  }
}

/** Describes a value against its threshold, in words where both would round to the same digits. */
export function comparison(value: number, threshold: number): string {
  const shown = value.toFixed(2);
  const limit = threshold.toFixed(2);
  if (value >= threshold) return `${shown} ≥ ${limit}`;
  return shown === limit ? `just under ${limit}` : `${shown} < ${limit}`;
}
