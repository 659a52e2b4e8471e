import { expect, test } from "vitest";

import { toldApart } from "../src/parts/wording";

test("two figures get the decimals that tell them apart", () => {
  expect(toldApart(0.2, 0.01)).toEqual(["0.20", "0.01"]);
  expect(toldApart(0.009, 0.01)).toEqual(["0.009", "0.010"]);
  expect(toldApart(0.0102, 0.01)).toEqual(["0.0102", "0.0100"]);
  expect(toldApart(0.01, 0.01)).toEqual(["0.01", "0.01"]);
});
