import { expect, test } from "vitest";

import { alignedWords } from "../src/linguist/words";

test("each word of the source has its partners, after an emoji too", () => {
  const span = (start, end) => ({ start, end });
  const links = [
    [span(6, 10), span(0, 2)],
    [span(2, 5), span(3, 4)],
    [span(6, 10), span(5, 6)],
  ];
  expect(alignedWords("🙂 big home.", "ev b k", links)).toEqual([
    { text: "🙂", partners: [] },
    { text: "big", partners: ["b"] },
    { text: "home", partners: ["ev", "k"] },
    { text: ".", partners: [] },
  ]);
});
