/** Records what transformers and PEFT compute on the tiny models, for `src/model/lm/network.test.ts`. */
import { mkdirSync, writeFileSync } from "node:fs";
import { configOf } from "../../src/hub/testing";
import { tinyCase, type Numbers } from "../../src/model/lm/comparison";
import { adapterLayout } from "../../src/model/lm/layout";
import { FAMILIES, tinyModel } from "../../src/model/lm/tiny";
import { inPython } from "./peer";

mkdirSync("src/model/lm/fixtures", { recursive: true });
for (const family of FAMILIES) {
  const model = tinyModel(family);
  const { weights, ...tried } = tinyCase(model.architecture);
  const tensors: Record<string, string> = {};
  for (const [name, { bytes }] of model.tensors)
    tensors[name] = Buffer.from(await bytes(0, Infinity)).toString("hex");
  const numbers = inPython<Numbers>("reference.py", {
    ...tried,
    config: configOf(model.architecture),
    tensors,
    weights: [...weights],
    matrices: adapterLayout(model.architecture, tried.shape).matrices,
  });
  const rounded = JSON.stringify(numbers, (_, value) =>
    typeof value === "number" ? +value.toPrecision(6) : value,
  );
  writeFileSync(`src/model/lm/fixtures/${family}.json`, `${rounded}\n`);
}
