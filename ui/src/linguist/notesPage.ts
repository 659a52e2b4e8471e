// Opening the list of a project's hits, which is a second page of the dialog for cultural notes.

import { create } from "zustand";

import { showDialog } from "../state/app";

export const useHitList = create(() => ({ isOpen: false }));

export function showHitList(): void {
  useHitList.setState({ isOpen: true });
  showDialog({ kind: "notes" });
}
