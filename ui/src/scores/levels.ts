export const GOOD = 0.75;
export const FAIR = 0.55;

export function level(score: number): "good" | "fair" | "poor" {
  return score >= GOOD ? "good" : score >= FAIR ? "fair" : "poor";
}
