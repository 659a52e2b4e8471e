import { expect, test } from "vitest";

import { comparison } from "../src/parts/wording";

test("a figure is never shown as less than itself", () => {
  expect(comparison(0.009, 0.01)).toBe("just under 0.01");
  expect(comparison(0.002, 0.01)).toBe("0.00 < 0.01");
  expect(comparison(0.01, 0.01)).toBe("0.01 ≥ 0.01");
});
