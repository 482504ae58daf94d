import { expect, it } from "vitest";
import { formatValue } from "./format";

it("shows a sum that cancels as 0, and a small measurement as it is", () => {
  expect([0.1 + 0.2 - 0.3, -5.5e-17, 3e-7].map(formatValue)).toEqual(["0", "0", "3e-7"]);
});
