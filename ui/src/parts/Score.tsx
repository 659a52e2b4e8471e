import type { JSX } from "react";

import type { Estimate } from "../backend/types";
import { level } from "../scores/levels";

export function Score({ estimate: { score, scorer } }: { estimate: Estimate }): JSX.Element {
  return (
    <span className={`score ${level(score)}`} title={`From 0 to 1, by ${scorer}`}>
      {score.toFixed(2)}
    </span>
  );
}
