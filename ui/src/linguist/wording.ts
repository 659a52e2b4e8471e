import type { NoteMeans, Strategy } from "../backend/types";

export const STRATEGIES: Record<Strategy, { name: string; about: string }> = {
  literal: { name: "Literal", about: "Word for word. Instruction models are told so." },
  explanatory: { name: "Explanatory", about: "Keep it, and explain it. Instruction models are told so." },
  adapted: {
    name: "Adapted",
    about: "Give its meaning. Every model is made to write the rendering, or translates the paraphrase.",
  },
};

export const MEANS: Record<NoteMeans, string> = {
  prompt: "had it in its prompt",
  rendering: "was made to write the rendering",
  paraphrase: "translated the paraphrase",
  attention: "attended to it beside the source",
};
