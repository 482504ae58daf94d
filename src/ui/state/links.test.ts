import { expect, it } from "vitest";
import { isLocal, parseAddress } from "./links";

it.each([
  [" example.org/lab/ ", "https://example.org/lab/"],
  ["HTTPS://Example.org/lab/?x=1#lab=1.old", "https://example.org/lab/"],
  ["example.org:8080", "https://example.org:8080/"],
  ["localhost:5173", "http://localhost:5173/"],
])("reads the address %j", (typed, address) => {
  expect(parseAddress(typed)).toBe(address);
});

it.each(["javascript:alert(1)", "file:///lab/index.html", "my lab", "https://"])(
  "refuses the address %j",
  (typed) => {
    expect(() => parseAddress(typed)).toThrow(/must be one on the web/);
  },
);

it("knows the addresses that only this computer can open", () => {
  const hosts = [
    "localhost:1",
    "127.0.0.1",
    "[::1]",
    "lab.localhost",
    "localhost.example.org",
    "example.org",
  ];
  expect(hosts.map((host) => isLocal(`http://${host}/`))).toEqual([true, true, true, true, false, false]);
});
