import { range } from "../../envs/chance";
import { score, solutions } from "../../envs/countdown/puzzle";
import { frozenLake } from "../../envs/frozen-lake";
import { MOVES, readLake, SIDE } from "../../envs/frozen-lake/lake";
import { parseReply } from "../../envs/play/reply";
import { sokoban } from "../../envs/sokoban";
import { readBoard } from "../../envs/sokoban/rules";
import { isOver, playActions } from "../../envs/play/turn";
import { checkVectors } from "./load";

const RAGEN_STEP_COST = 0.1;
const noLuck = () => 0.5;

/** Plays each answer as a turn. */
function playTurns(env, state, answers, actionsLeft, rules) {
  return answers.map((answer) => {
    const turn = playActions(env, state, answer, actionsLeft, rules, noLuck);
    ({ state, actionsLeft } = turn);
    return turn;
  });
}

function trace(env, start, actions, budget, stepCost) {
  const answers = actions.map((action) => [action]);
  const turns = playTurns(env, start, answers, budget, { stepCost, formatPenalty: 0 });
  const steps = turns.map((turn, index) => ({
    grid: env.describe(turn.state).split("\n"),
    reward: turn.reward,
    done: isOver(turn),
    effective: turn.state.player !== (turns[index - 1]?.state ?? start).player,
    success: turn.status === "solved",
  }));
  return { steps };
}

checkVectors("sokoban", ({ grid, actions, maxSteps }) =>
  trace(sokoban.create(), readBoard(grid), actions, maxSteps, RAGEN_STEP_COST),
);

checkVectors("rollout_turns", ({ grid, maxActionsPerTurn, maxActions, formatPenalty, responses }) => {
  const env = {
    ...sokoban.create(),
    horizon: { turns: responses.length, actionsPerTurn: maxActionsPerTurn, actions: maxActions },
  };
  const rules = { stepCost: RAGEN_STEP_COST, formatPenalty: -formatPenalty };
  const played = playTurns(env, readBoard(grid), responses.map(parseReply), maxActions, rules);
  let penaltySoFar = 0;
  const turns = played.map((turn) => ({
    ...turn,
    executed: turn.moves.map(({ action }) => action),
    penaltySoFar: (penaltySoFar += turn.penalty),
    done: isOver(turn),
  }));
  return { turns, success: played.at(-1).status === "solved" };
});

checkVectors("frozen_lake", ({ grid, actions }) =>
  trace(frozenLake.create({ "frozenLake.slip": 0 }), readLake(grid.join("\n")), actions, Infinity, 0),
);

// A move takes one draw, so an even sweep of that draw gives each probability to within 1 / DRAWS.
const DRAWS = 200_000;

checkVectors("frozen_lake_slip", ({ grid, successRate }) => {
  const env = frozenLake.create({ "frozenLake.slip": 1 - successRate });
  const lake = readLake(grid.join("\n"));
  const landings = (move) => {
    const counts = range(SIDE * SIDE).fill(0);
    for (let draw = 0; draw < DRAWS; draw++)
      counts[env.act(lake, move, () => (draw + 0.5) / DRAWS).state.player]++;
    return counts.flatMap((count, cell) =>
      count ? { row: Math.floor(cell / SIDE), col: cell % SIDE, p: count / DRAWS } : [],
    );
  };
  return { next: Object.fromEntries(MOVES.map((move) => [move, landings(move)])) };
});

checkVectors("countdown", ({ numbers, target, answer }) => ({
  reward: score({ numbers, target }, answer),
  solvableBySigns: solutions({ numbers, target }).length > 0,
}));
