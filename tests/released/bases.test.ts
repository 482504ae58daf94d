/** A stored run resumes only on the base policy that it began with. Add to this list, and never change it. */
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";

const RELEASED = {
  "bandit-v1-transformer.bin": "bc193441ea521f47",
  "bandit-v1.bin": "106a454aa9a3b28b",
  "code-v1.bin": "a960fb860ed2b434",
  "countdown-v1.bin": "93f6cb05c6fc3d54",
  "diagnosis-v1.bin": "0f1ae88aa4db4de8",
  "doors-v1-transformer-turns2.bin": "0c40ccc7335db921",
  "doors-v1-transformer-turns3.bin": "0d52379e9d7a339f",
  "doors-v1-transformer.bin": "8f0bd805bb5315e1",
  "doors-v1.bin": "02f04c2a0934cc83",
  "frozen-lake-v1.bin": "3a3b9cbc58421964",
  "language-model-d38da90d-83e02e97.bf16": "91663729ecfb696f",
  "math-v1-transformer.bin": "a2dcd97d4d60d940",
  "math-v1.bin": "37d6276456de3554",
  "preference-v1.bin": "6c1f94309b52d185",
  "search-v1.bin": "6a8ec1529ddac2cf",
  "shop-v1.bin": "7b5ee655b3c6bdb6",
  "sokoban-v1-earlyEnd-looseFormat.bin": "df2b1c76a5b9d2da",
  "sokoban-v1-earlyEnd.bin": "a8afa6d33ee980ec",
  "sokoban-v1-looseFormat.bin": "bcc275dcb0caa130",
  "sokoban-v1-transformer.bin": "8ddabf343994c0ae",
  "sokoban-v1.bin": "d601d7348f26c147",
};

it("ships every released base policy unchanged", () => {
  const digest = (file) =>
    createHash("sha256")
      .update(readFileSync(`public/base/${file}`))
      .digest("hex")
      .slice(0, 16);
  expect(Object.fromEntries(readdirSync("public/base").map((file) => [file, digest(file)]))).toEqual(
    RELEASED,
  );
});
