// The size of the segments' text, which is remembered from one start to the next.

import { create } from "zustand";

import { changePreferences, useApp } from "./app";
import { runInBackground } from "./notices";

const USUAL_PERCENT = 100;
const PERCENTS = [80, 90, USUAL_PERCENT, 110, 125, 150, 175, 200, 250];

/** The size that was chosen since the window opened. It shows at once, while the preferences are being written. */
const useChosen = create<{ percent: number | null }>(() => ({ percent: null }));

let saving = Promise.resolve();

function knownOrUsual(percent: number | null | undefined): number {
  return PERCENTS.find((known) => known === percent) ?? USUAL_PERCENT;
}

/** The factor by which the segments' text is enlarged. */
export function useZoom(): number {
  const stored = useApp((app) => app.startup?.preferences.text_zoom);
  return knownOrUsual(useChosen((chosen) => chosen.percent) ?? stored) / USUAL_PERCENT;
}

export function zoom(direction: "in" | "out" | "reset"): void {
  const now = knownOrUsual(useChosen.getState().percent ?? useApp.getState().startup?.preferences.text_zoom);
  const next = PERCENTS[PERCENTS.indexOf(now) + (direction === "in" ? 1 : -1)] ?? now;
  const percent = direction === "reset" ? USUAL_PERCENT : next;
  useChosen.setState({ percent });
  const save = (): Promise<void> => changePreferences({ text_zoom: percent });
  saving = saving.then(save, save);
  runInBackground(saving);
}
