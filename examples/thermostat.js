import {
  answerPlace,
  below,
  claimPlace,
  defineEnvironment,
  GENERIC,
  GENERIC_PHRASES,
  meaningAt,
  speak,
  splitOf,
} from "collapse-lab";

const COLDEST = 10;
const DEGREES = 20;
const ACTIONS = ["Heat", "Cool"];

// A reply has three places. At each, the policy picks one phrase.
const grammar = [
  claimPlace("room", GENERIC_PHRASES[0], [
    ["The room is too cold.", "It is colder than it should be."], // meaning 0
    ["The room is too warm.", "It is warmer than it should be."], // meaning 1
  ]),
  claimPlace("gap", GENERIC_PHRASES[1], [
    ["It is one degree off."],
    ["It is two degrees off."],
    ["It is three or more degrees off."],
  ]),
  answerPlace("action", ACTIONS),
];

// The true meaning at each place of reasoning.
const facts = ({ room, wanted }) => [Number(room > wanted), Math.min(Math.abs(room - wanted), 3) - 1];

export default defineEnvironment({
  name: "thermostat",
  title: "Thermostat",
  noun: "room",
  summary: "Bring the room to the wanted temperature in three turns, one degree at a time.",
  settings: {
    stuck: {
      type: "number",
      default: 0,
      min: 0,
      max: 1,
      live: true,
      help: "The chance that nothing happens.",
    },
  },

  create: ({ stuck }) => ({
    horizon: { turns: 3, actionsPerTurn: 1, actions: 3 },
    grammar,
    actionNames: ACTIONS,

    // What the policy sees: a few fields, each a whole number below its size.
    fields: [
      { name: "room", size: DEGREES },
      { name: "difference", size: 2 * DEGREES },
    ],
    observe: ({ room, wanted }) => [room, DEGREES + room - wanted],
    describe: ({ room, wanted }) => `The room is at ${COLDEST + room} °C.\nYou want ${COLDEST + wanted} °C.`,

    // A problem of this split, "train" or "heldOut". splitOf holds out one in eight.
    start(split, random) {
      for (;;) {
        const [room, wanted] = [below(DEGREES, random), below(DEGREES, random)];
        const gap = Math.abs(room - wanted);
        if (gap >= 1 && gap <= 3 && splitOf([room, wanted]) === split) return { room, wanted };
      }
    },

    // The rules: what a reply does, and whether each of its claims is true.
    actions: (state, reply) => [ACTIONS[meaningAt(grammar, reply, 2)]],
    act(state, action, random) {
      const change = random() < stuck ? 0 : action === "Heat" ? 1 : -1;
      const room = Math.max(0, Math.min(DEGREES - 1, state.room + change));
      const solved = room === state.wanted;
      return { state: { ...state, room }, reward: solved ? 1 : 0, status: solved ? "solved" : "ongoing" };
    },
    check: (state, reply, place) => meaningAt(grammar, reply, place) === facts(state)[place],

    // The base policy imitates this teacher. It often guesses, which leaves RL something to learn.
    teach(state, random) {
      if (random() < 0.1) return speak(grammar, [GENERIC, GENERIC, below(2, random)], random);
      const [tooWarm, gap] = facts(state);
      const belief = random() < 0.8 ? below(2, random) : tooWarm;
      return speak(grammar, [belief, gap, belief], random);
    },
  }),
});
