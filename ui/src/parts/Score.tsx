import type { JSX } from "react";

const GOOD = 0.85;
const FAIR = 0.7;

export function Score({ value }: { value: number }): JSX.Element {
  const level = value >= GOOD ? "good" : value >= FAIR ? "fair" : "poor";
  return (
    <span className={`score ${level}`} title="Quality estimate, from 0 to 1">
      {value.toFixed(2)}
    </span>
  );
}
