import { range } from "../chance";
import type { Environment, EnvironmentDefinition, Observation } from "../contract";
import { choice } from "../settingBuilders";
import type { TextSetting } from "../settings";
import { boardOfSomeTurn, BRIEFING, SHORT_BRIEFING } from "./briefing";
import { draw } from "./draw";
import { drawLevel, INNER, MOVE_BUDGET, readLevel, SIDE } from "./levels";
import { MAX_LEVELS, withLevels } from "./own";
import { actions, check, CLAIM_RULE, GRAMMAR, isBlocked, teach, teachingState } from "./reasoning";
import { act, type Board, MOVES, PALETTE, writeBoard } from "./rules";

const INNER_INDEX = range(SIDE * SIDE).map((cell) => INNER.indexOf(cell));

const WALL_PATTERNS = range(16).map((bits) =>
  range(4)
    .map((column) => ((bits >> column) & 1 ? "■" : "□"))
    .join(""),
);
const CELL_NAMES = INNER.map((cell) => `row ${Math.floor(cell / SIDE)}, column ${cell % SIDE}`);

/** The four inner walls of each inner row as one pattern, then three cells. */
function observe({ walls, targets, boxes, player }: Board): Observation {
  const row = (index: number): number => (walls[index] >> 1) & 15;
  return [
    row(1),
    row(2),
    row(3),
    row(4),
    INNER_INDEX[targets[0]],
    INNER_INDEX[boxes[0]],
    INNER_INDEX[player],
  ];
}

const settings = {
  "sokoban.levels": {
    type: "text",
    default: "",
    // Each row of a level is followed by one separator.
    maxLength: MAX_LEVELS * SIDE * (SIDE + 1),
    label: "Your own levels",
    help: "Levels to play in place of generated ones, as the page and --levels store them: rows in RAGEN's symbols with a bar between them, and a space between levels.",
    live: false,
  } as TextSetting,
  "sokoban.briefing": choice(["examples", "short"], {
    label: "A language model's briefing",
    help: "Each board in whole sentences, after two examples; or in few words and with no example, for a model that is warm-started.",
    live: false,
  }),
};

const environment: Environment<Board> = {
  horizon: { turns: 3, actionsPerTurn: 2, actions: MOVE_BUDGET },
  fields: [
    ...["row 1", "row 2", "row 3", "row 4"].map((name) => ({ name, size: 16, values: WALL_PATTERNS })),
    ...["target", "box", "player"].map((name) => ({ name, size: 16, values: CELL_NAMES })),
  ],
  grammar: GRAMMAR,
  actionNames: MOVES,
  start: (split, random) => drawLevel(split, 2, MOVE_BUDGET, random),
  startOutOfReach: (random) => drawLevel("train", 7, 9, random),
  observe,
  actions,
  act,
  check,
  isBlocked,
  claimRule: CLAIM_RULE,
  teach,
  teachingState,
  describe: writeBoard,
  draw,
  briefing: BRIEFING,
  editor: {
    hint: "A 6 × 6 room with walls (#) all round, floor (_), one target (O), one box (X) and the player (P).",
    palette: PALETTE,
    write: writeBoard,
    read: readLevel,
  },
};

/** Every check of a config creates its environment, and solving hundreds of levels each time would show. */
let latest = { levels: "", environment };

function create({
  "sokoban.levels": levels = "",
  "sokoban.briefing": briefing = "examples",
} = {}): Environment<Board> {
  if (levels && levels !== latest.levels) latest = { levels, environment: withLevels(environment, levels) };
  const played = levels ? latest.environment : environment;
  return briefing === "short"
    ? { ...played, briefing: SHORT_BRIEFING, teachingState: boardOfSomeTurn }
    : played;
}

export const sokoban = {
  version: 1,
  title: "Sokoban",
  noun: "board",
  summary:
    "Push the box onto the target in three turns of up to two moves. You can push the box, but never pull it.",
  settings,
  warmStartSteps: 1000,
  create,
} satisfies EnvironmentDefinition<typeof settings>;
