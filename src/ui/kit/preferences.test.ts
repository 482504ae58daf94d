import { afterEach, expect, it, vi } from "vitest";
import * as z from "zod/mini";
import { preference } from "./preferences";

function storageOf(entries) {
  const held = new Map(Object.entries(entries));
  return { getItem: (key) => held.get(key) ?? null, setItem: (key, text) => held.set(key, text) };
}

afterEach(() => vi.unstubAllGlobals());

it("reads what version 0.1 stored", () => {
  vi.stubGlobal(
    "localStorage",
    storageOf({
      "collapse-lab.theme": '{"state":{"chosen":"dark"},"version":1}',
      "collapse-lab.publicAddress": "https://example.org/lab/",
    }),
  );
  expect(preference("theme", {}).getState()).toEqual({ chosen: "dark" });
  expect(preference("publicAddress", { address: "" }).getState().address).toBe("https://example.org/lab/");
});

it("finds a change again, in the storage that it belongs to", () => {
  vi.stubGlobal("localStorage", storageOf({}));
  vi.stubGlobal("sessionStorage", storageOf({}));
  preference("draft", { a: 0, b: 0 }, { tabOnly: true }).setState({ a: 1 });
  expect(preference("draft", { a: 0, b: 0 }, { tabOnly: true }).getState()).toEqual({ a: 1, b: 0 });
  expect(preference("draft", { a: 0, b: 0 }).getState()).toEqual({ a: 0, b: 0 });
});

it.each(["{", '{"state":{"size":"large"}}'])("ignores the damaged entry %s", (text) => {
  vi.stubGlobal("localStorage", storageOf({ "collapse-lab.form": text }));
  const schema = z.object({ size: z.number() });
  expect(preference("form", { size: 1 }, { schema }).getState()).toEqual({ size: 1 });
});

it("keeps a change for the visit where storage is blocked", () => {
  const keys = preference("keys", { enabled: true });
  keys.setState({ enabled: false });
  expect(keys.getState()).toEqual({ enabled: false });
});
