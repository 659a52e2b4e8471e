// The guide opens above any other dialog and above the annotator's desk, so it is not one of the app's dialogs.

import { create } from "zustand";

import { FIRST_PAGE, type Place } from "./links";

interface Guide {
  isOpen: boolean;
  /** Where the reader is, or was when the guide was closed. `"keys"` is the list of keys. */
  place: Place | "keys";
}

export const useGuide = create<Guide>(() => ({ isOpen: false, place: { page: FIRST_PAGE } }));

export function openGuide(): void {
  useGuide.setState({ isOpen: true });
}

export function closeGuide(): void {
  useGuide.setState({ isOpen: false });
}

export function goTo(place: Guide["place"]): void {
  useGuide.setState({ place });
}
