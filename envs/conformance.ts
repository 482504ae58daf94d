import { below, range } from "./chance";
import { BLANK, type Environment, type Grammar, type Random, type Reply } from "./contract";
import { parseReply, replyText, thinkPlaces, verdicts } from "./reply";
import { isOver, playReply } from "./turn";

/** A check yields what to fix. `seeded` gives a fresh stream, the same one for the same seed. */
type Check = (env: Environment, seeded: (seed: number) => Random) => Iterable<string>;

const EPISODES = 60;
const SPLIT_DRAWS = 1500;
const FREE_RULES = { stepCost: 0, formatPenalty: 0 };

const GARBAGE = [
  ...[
    "",
    " ",
    "???",
    "-1",
    "NaN",
    "1/0",
    "9".repeat(400),
    "(".repeat(20_000),
    "search[",
    "click[]",
    "finish[]",
  ],
  ...["constructor", "__proto__", "click[constructor]", "<b>bold</b>", "🙂\n\u0000"],
];

function same(first: unknown, second: unknown): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}

/** Makes any later change to `value` throw. */
function frozen<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

function isPlainData(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (Array.isArray(value)) return value.every(isPlainData);
  if (typeof value !== "object" || value === null)
    return value === null || ["string", "boolean"].includes(typeof value);
  const present = Object.values(value).filter((entry) => entry !== undefined);
  return Object.getPrototypeOf(value) === Object.prototype && present.every(isPlainData);
}

/** Walks the grammar, asking `choose` for a token at each place that is reached. */
function walk(grammar: Grammar, choose: (place: number) => number): Reply {
  const reply = grammar.map(() => BLANK);
  for (let place = 0; place < grammar.length;) {
    reply[place] = choose(place);
    place = Math.max(place + 1, grammar[place].tokens[reply[place]]?.next ?? 0);
  }
  return reply;
}

function isGrammatical(grammar: Grammar, reply: Reply): boolean {
  return same(
    reply,
    walk(grammar, (place) => (grammar[place].tokens[reply[place]] ? reply[place] : NaN)),
  );
}

/** Episodes played half by the teacher and half at random, as the states met and the replies made. */
function play(
  env: Environment,
  random: Random,
): { states: unknown[]; turns: { state: unknown; reply: Reply }[] } {
  const states: unknown[] = [];
  const turns: { state: unknown; reply: Reply }[] = [];
  const babble = (place: number): number => below(env.grammar[place].tokens.length, random);
  for (const episode of range(EPISODES)) {
    const hard = episode % 5 === 0 ? env.startOutOfReach?.(random) : undefined;
    let state = frozen(hard ?? env.start(episode % 3 ? "train" : "heldOut", random));
    let actionsLeft = env.horizon.actions;
    states.push(state);
    for (let turn = 0; turn < env.horizon.turns; turn++) {
      const reply = frozen(episode % 2 ? env.teach(state, random) : walk(env.grammar, babble));
      turns.push({ state, reply });
      const played = frozen(playReply(env, state, reply, actionsLeft, FREE_RULES, random));
      if (!Number.isFinite(played.reward)) throw new Error(`act paid ${played.reward}`);
      ({ state, actionsLeft } = played);
      states.push(state);
      if (isOver(played)) break;
    }
  }
  return { states, turns };
}

/** What is wrong with a state, or with the ways that it is shown. */
function* stateFaults(env: Environment, state: unknown): Iterable<string> {
  if (!isPlainData(state))
    yield "Keep states to plain objects, arrays, text and finite numbers, which survive JSON.";
  const observation = env.observe(state);
  if (observation.length !== env.fields.length) yield "Make observe return one value for each field.";
  for (const [index, { name, size }] of env.fields.entries()) {
    const value = observation[index];
    if (!Number.isInteger(value) || value < BLANK || value >= size)
      yield `Keep field "${name}" within 0 to ${size - 1}, or BLANK.`;
  }
  if (!env.describe(state).trim()) yield "Make describe return some text.";
  const drawing = env.draw?.(state);
  if (!drawing) return;
  const broken = drawing.shapes.some(
    (shape) => shape.kind === "path" && /NaN|undefined|Infinity/.test(shape.d),
  );
  if (broken || !isPlainData(drawing)) yield "Make every number in the drawing finite.";
  const keys = drawing.shapes.flatMap(({ key }) => key ?? []);
  if (new Set(keys).size < keys.length) yield "Give no two shapes of a drawing the same key.";
}

const CHECKS: Record<string, Check> = {
  *grammar({ grammar }) {
    const answer = thinkPlaces(grammar);
    if (answer === grammar.length) yield "Add a place for the answer.";
    for (const [index, { name, part, tokens }] of grammar.entries()) {
      if ((part === "think") !== index < answer) yield "Put every place of reasoning before the answer.";
      if (tokens.length === 0) yield `Give place "${name}" some tokens.`;
      if (new Set(tokens.map(({ text }) => text)).size < tokens.length)
        yield `Word each token of "${name}" differently.`;
      if (part === "answer" && tokens.some(({ kind }) => kind !== "plain"))
        yield `Make the tokens of "${name}" plain.`;
      if (tokens.some(({ next }) => next !== undefined && !(next > index && next <= grammar.length))) {
        yield `Make each \`next\` of "${name}" a later place, or the number of places.`;
      }
    }
  },

  *determinism(env, seeded) {
    if (!same(play(env, seeded(1)), play(env, seeded(1))))
      yield "Take all chance from the `random` argument.";
  },

  *states(env, seeded) {
    for (const state of play(env, seeded(2)).states) yield* stateFaults(env, state);
  },

  *replies(env, seeded) {
    for (const { state, reply } of play(env, seeded(3)).turns) {
      const judged = verdicts(env, state, reply);
      if (!same(judged, verdicts(env, JSON.parse(JSON.stringify(state)), reply)))
        yield "Judge a copy of a state as the original.";
      if (!same(parseReply(replyText(env, state, reply)), env.actions(state, reply))) {
        yield "Spell actions so that they survive the text format: not empty, not padded, and without ||.";
      }
      if (env.inquiry && env.inquiry.critique(state, reply).length !== reply.length)
        yield "Give one critique a place.";
    }
  },

  *teacher(env, seeded) {
    const random = seeded(4);
    const states = play(env, random).turns.map(({ state }) => frozen(env.teachingState?.(random) ?? state));
    for (const state of states) {
      yield* stateFaults(env, state);
      if (!isGrammatical(env.grammar, env.teach(state, random)))
        yield "Make the teacher's replies follow the grammar.";
    }
  },

  *splits(env, seeded) {
    const random = seeded(5);
    const heldOut = new Set(range(SPLIT_DRAWS).map(() => JSON.stringify(env.start("heldOut", random))));
    const training = range(SPLIT_DRAWS).flatMap(() => [
      env.start("train", random),
      env.startOutOfReach?.(random),
    ]);
    if (training.some((state) => heldOut.has(JSON.stringify(state))))
      yield "Keep held-out problems out of training.";
  },

  *typing(env, seeded) {
    const random = seeded(6);
    for (const { state } of play(env, random).turns.slice(0, 12)) {
      for (const action of [...GARBAGE, ...(env.choices?.(state) ?? [])]) {
        const outcome = env.act(state, action, random);
        if (!Number.isFinite(outcome.reward)) yield "Pay a finite reward for any text.";
        yield* stateFaults(env, outcome.state);
      }
    }
  },

  *editor(env, seeded) {
    const { editor } = env;
    if (!editor) return;
    const random = seeded(7);
    for (const state of range(EPISODES).map(() => env.start("heldOut", random))) {
      const text = editor.write(state);
      const read = editor.read(text);
      if (editor.write(read) !== text || !same(env.observe(read), env.observe(state)))
        yield "Make read undo write.";
      const untidy = `\r\n ${text.toLowerCase().replaceAll("\n", " \r\n\r\n")} \r\n`;
      if (!same(editor.read(untidy), read))
        yield "Make read ignore letter case, CRLF, padding and blank rows.";
    }
  },
};

/**
 * Everything that an environment must fix to keep the contract, or nothing. States and replies are frozen, so
 * a method that changes one is reported as throwing.
 */
export function conformanceFaults(env: Environment, seeded: (seed: number) => Random): string[] {
  const faults = new Set<string>();
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      for (const fault of check(env, seeded)) faults.add(`${name}: ${fault}`);
    } catch (error) {
      faults.add(`${name}: Never throw here, and never change a state or a reply. It threw ${String(error)}`);
    }
  }
  return [...faults];
}
