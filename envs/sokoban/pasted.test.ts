import { describe, expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { conformanceFaults } from "../conformance";
import { sokoban } from ".";
import { drawLevel } from "./levels";
import { levelsText } from "./own";
import { readLevels } from "./pasted";
import { writeBoard } from "./rules";

const FIRST = "#####\n#@$.#\n#####";
const SECOND = " #####\n## . #\n#    #\n#  $ #\n#@  ##\n#####";
const BOTH = `${FIRST}\n\n${SECOND}\n`;
const STORED = "######|#PXO##|######|######|######|###### ######|##_O_#|#____#|#__X_#|#P__##|######";
const LONG = "######\n#   @#\n# $  #\n#    #\n#   .#\n######";

const floors = (text, symbol) => text.replace(/(?<=#.*) /g, symbol);
const RAGEN = floors(BOTH, "_")
  .replace(" ", "#")
  .replace(/#####\n$/, "######\n")
  .replaceAll("@", "P")
  .replaceAll("$", "X")
  .replaceAll(".", "O");
const between = (separator) => RAGEN.replace(/\S(?=\S)/g, `$&${separator}`);
const generated = (count) => {
  const random = stream(1, "levels");
  return range(count).map(() => writeBoard(drawLevel("train", 2, 6, random)));
};

describe("pasted levels", () => {
  it.each([
    ["XSB with ragged rows", BOTH],
    [
      "titles and comments",
      `My set, no. 2\n; by me #1\n\n; 1\n${FIRST}\nTitle: One\n\n## Level 2 ##\n${SECOND} ; tricky\nAuthor: me@example.org`,
    ],
    ["only a title between levels", `Level 1\n${FIRST}\nLevel 2\n${SECOND}`],
    ["a rule between levels", `${FIRST}\n\n##########\n\n${SECOND}`],
    ["hyphens for floor", BOTH.replaceAll(" ", "-")],
    ["underscores for floor", BOTH.replaceAll(" ", "_")],
    ["indentation and trailing spaces", BOTH.replace(/^.+$/gm, "    $&  ")],
    ["tabs for indentation", BOTH.replace(/^/gm, "\t")],
    ["CRLF and a byte-order mark", `\uFEFF${BOTH.replaceAll("\n", "\r\n")}`],
    ["no-break spaces", BOTH.replaceAll(" ", "\u00A0")],
    ["a blank line after every line", BOTH.replaceAll("\n", "\n\n")],
    ["run lengths", "5#|#@$.#|5#\n-5#|2#-.-#|#4-#|#2-$-#|#@2-2#|5#"],
    ["a code fence", `\`\`\`\n${BOTH}\`\`\``],
    ["RAGEN's symbols", RAGEN],
    ["RAGEN's symbols in lower case", RAGEN.toLowerCase()],
    ["spaces between cells", between(" ")],
    ["tabs between cells", between(" \t")],
    ["commas between cells", between(",")],
    ["semicolons between cells", between(";")],
    ["a string from a log", RAGEN.replace(/(?<=#)\n(?=#)/g, "\\n")],
    ["their own stored form", levelsText(STORED)],
  ])("load the same with %s", (_, text) => {
    expect(readLevels(text)).toMatchObject({
      stored: STORED,
      leftOut: [],
      loaded: [{ moves: 1 }, { moves: 4 }],
    });
  });

  it("fit by the room that the player can reach, whatever lies around it", () => {
    const thick = "#########\n#*#######\n####@$.##\n#########";
    expect(readLevels(thick).stored).toBe("######|######|##PXO#|######|######|######");
  });

  it.each([
    ["#####\n#$@.#\n#####", "cannot be solved"],
    ["######\n#@$#.#\n######", "cannot be solved: its box or its target is walled off"],
    [
      "#######\n#@ $ .#\n#######",
      "is too large for the policy, which plays one box in 6 × 6: it is 7 wide and 3 high",
    ],
    [
      "######\n#@$. #\n# $. #\n######",
      "is too large for the policy, which plays one box in 6 × 6: it has 2 boxes",
    ],
    ["99#99#\n#@$.#\n5#", "is too large"],
    ["#####\n#@$.\n#####", "is not closed: its row 2"],
    ["#####\n# $.#\n#####", "has no player"],
    ["#####\n#@$ #\n#####", "has 1 box and 0 targets"],
    ["#####\n#@* #\n#####", "is already solved"],
    ["#####\n#@$Z#\n#####", "has “Z”"],
    [`${FIRST}\n${FIRST}`, "has 2 players; put a blank line"],
    [FIRST, "repeats level 1"],
  ])("name %j by its number, and load the rest", (level, reason) => {
    const { stored, leftOut, loaded } = readLevels(`${FIRST}\n\n${level}\n\n${SECOND}`);
    expect(leftOut).toEqual([expect.stringContaining(`Level 2 (line 5) ${reason}`)]);
    expect([stored, loaded.map(({ number }) => number)]).toEqual([STORED, [1, 3]]);
  });

  it.each([
    [`; 0\n${FIRST}\n\n; 1\n${SECOND}`, ["Level 0", "Level 1"]],
    [`A set\n\n; 43\n\n${FIRST}\n\n; 44\n'Duh!'\n\n${SECOND}`, ["Level 43", "Level 44"]],
    [
      `Title: Set\n\n${FIRST}\nTitle: One\nAuthor: me\n\n${SECOND}\nTitle: Two`,
      ["Level “One”", "Level “Two”"],
    ],
    [`Warm-up\n${FIRST}\n\nAuthor: me\n${SECOND}`, ["Level “Warm-up”", "Level 2"]],
  ])("go by their own numbers or titles (%#)", (text, names) => {
    expect(readLevels(text).loaded.map(({ name }) => name)).toEqual(names);
  });

  it("are left out in one line a reason, however many they are", () => {
    const wide = range(1000).map((number) => `; ${number}\n#######\n#@ $ .#\n#######`);
    const { refusals, leftOut } = readLevels([...wide, "; 7000\n#####\n#@* #\n#####", FIRST].join("\n\n"));
    expect(leftOut).toHaveLength(1001);
    expect(refusals).toEqual([
      "1,000 levels are too large: 0, 1, 2, 3, 4 and 995 more. Level 0 (line 2) is too large for the policy, which plays one box in 6 × 6: it is 7 wide and 3 high.",
      "Level 7000 (line 5002) is already solved.",
    ]);
  });

  it("are refused as a whole only if there are none, or too many", () => {
    expect(() => readLevels("Dear class,\nsee you on Monday.")).toThrow("No level was found");
    expect(() => readLevels(generated(520).join("\n\n"))).toThrow("At most 500 levels");
    expect(() => readLevels("#".repeat(1_000_001))).toThrow("limit of 1,000,000");
  });
});

describe("Sokoban on the user's levels", () => {
  const envOf = (text) => sokoban.create({ "sokoban.levels": readLevels(text).stored });
  const drawn = (draw) => {
    const random = stream(2, "draws");
    return new Set(range(500).map(() => writeBoard(draw(random))));
  };

  it("measures a few levels on themselves, and says so", () => {
    const env = envOf(BOTH);
    for (const split of ["train", "heldOut"])
      expect(drawn((random) => env.start(split, random))).toEqual(new Set(levelsText(STORED).split("\n\n")));
    expect(env.summary).toContain("none is held out");
  });

  it("holds out every fifth of many, and then keeps the whole contract", async () => {
    const text = generated(25).join("\n\n");
    const boards = readLevels(text).loaded.map(({ board }) => writeBoard(board));
    const env = envOf(text);
    expect(drawn((random) => env.start("heldOut", random))).toEqual(
      new Set([4, 9, 14, 19, 24].map((i) => boards[i])),
    );
    expect(drawn((random) => env.start("train", random)).size).toBe(20);
    expect(await conformanceFaults(env, (seed) => stream(seed, "conformance"))).toEqual([]);
  });

  it("plays a level beyond the move budget only as out of reach", () => {
    const text = `${FIRST}\n\n${LONG}`;
    const { loaded, notes } = readLevels(text);
    expect(loaded[1].moves).toBeGreaterThan(6);
    expect(notes[0]).toContain("Level 2 takes more than the 6 moves");
    const env = envOf(text);
    expect([...drawn(env.startOutOfReach)]).toEqual([writeBoard(loaded[1].board)]);
    expect([...drawn((random) => env.start("train", random))]).toEqual([writeBoard(loaded[0].board)]);
    expect(readLevels(LONG).stored).toBeUndefined();
  });

  it("refuses a stored value that was tampered with", () => {
    expect(() => sokoban.create({ "sokoban.levels": STORED.replace("PXO", "XPO") })).toThrow(
      /Level 1 .*cannot be solved/,
    );
    expect(() => sokoban.create({ "sokoban.levels": "constructor" })).toThrow(/Level 1 .*stored form/);
  });
});
