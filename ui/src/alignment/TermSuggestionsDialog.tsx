import type { JSX } from "react";

export function TermSuggestionsDialog(): JSX.Element | null {
  return null;
}
