import type { JSX } from "react";

export function AlignmentDialog(): JSX.Element | null {
  return null;
}
