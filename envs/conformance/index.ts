import { below, pick, range } from "../chance";
import {
  BLANK,
  type Environment,
  type EnvironmentDefinition,
  type Random,
  type Reply,
  type Split,
  type Task,
} from "../contract";
import { OwnCodeError } from "../own/guard";
import { hasPhrases } from "../phrases/none";
import { isGrammatical, parseReply, replyText, thinkPlaces, verdicts, walk } from "../play/reply";
import type { Setting, SettingValue } from "../settings";
import { isOver, playActions, playReply } from "../play/turn";

/** How a task is tried. One that waits may take long over each call, and may ask the outside world. */
interface Trial {
  /** Gives a fresh stream, the same one for the same seed. */
  seeded(seed: number): Random;
  readonly waits: boolean;
  readonly episodes: number;
  readonly draws: number;
  /** How many states are given text that makes no sense. */
  readonly typedAt: number;
}

/** A check yields what to fix. */
type Check = (env: Environment, trial: Trial) => Iterable<string> | AsyncIterable<string>;

const THOROUGH = { waits: false, episodes: 60, draws: 1500, typedAt: 12 };
const BRIEF = { waits: true, episodes: 2, draws: 8, typedAt: 1 };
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

/** Any action that a policy without a grammar might take. */
function anyAction(env: Environment, state: unknown, random: Random): string[] {
  const listed = env.choices?.(state) ?? env.actionNames ?? [];
  return [listed.length > 0 ? pick(listed, random) : "1"];
}

/** Episodes played half by the teacher and half at random, as the states met and the replies made. */
async function play(
  env: Environment,
  episodes: number,
  random: Random,
): Promise<{ states: unknown[]; turns: { state: unknown; reply: Reply }[] }> {
  const states: unknown[] = [];
  const turns: { state: unknown; reply: Reply }[] = [];
  const babble = (place: number): number => below(env.grammar[place].tokens.length, random);
  for (const episode of range(episodes)) {
    const hard = episode % 5 === 0 ? env.startOutOfReach?.(random) : undefined;
    let state = frozen(hard ?? (await env.start(episode % 3 ? "train" : "heldOut", random)));
    let actionsLeft = env.horizon.actions;
    states.push(state);
    for (let turn = 0; turn < env.horizon.turns; turn++) {
      const reply = frozen(episode % 2 ? env.teach(state, random) : walk(env.grammar, babble));
      turns.push({ state, reply });
      const played = frozen(
        hasPhrases(env)
          ? playReply(env, state, reply, actionsLeft, FREE_RULES, random)
          : await playActions(
              env as Task,
              state,
              anyAction(env, state, random),
              actionsLeft,
              FREE_RULES,
              random,
            ),
      );
      if (!Number.isFinite(played.reward)) throw new Error(`act paid ${played.reward}`);
      ({ state, actionsLeft } = played);
      states.push(state);
      if (isOver(played)) break;
    }
  }
  return { states, turns };
}

async function draw(task: Task, split: Split, count: number, random: Random): Promise<unknown[]> {
  const states: unknown[] = [];
  while (states.length < count) states.push(await task.start(split, random));
  return states;
}

/** Whether a problem or a first action comes as a promise. */
async function waits(env: Environment, random: Random): Promise<boolean> {
  const started = env.start("train", random);
  const state = await started;
  const acted = playActions(env as Task, state, anyAction(env, state, random), 1, FREE_RULES, random);
  return (await acted) !== acted || state !== started;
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
    if (answer > 0 && answer === grammar.length) yield "Add a place for the answer.";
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

  async *determinism(env, { seeded, episodes, waits }) {
    if (!waits && !same(await play(env, episodes, seeded(1)), await play(env, episodes, seeded(1))))
      yield "Take all chance from the `random` argument.";
  },

  async *states(env, { seeded, episodes }) {
    for (const state of (await play(env, episodes, seeded(2))).states) yield* stateFaults(env, state);
  },

  async *replies(env, { seeded, episodes }) {
    if (!hasPhrases(env)) return;
    for (const { state, reply } of (await play(env, episodes, seeded(3))).turns) {
      const judged = verdicts(env, state, reply);
      if (!same(judged, verdicts(env, JSON.parse(JSON.stringify(state)), reply)))
        yield "Judge a copy of a state as the original.";
      if (!same(parseReply(replyText(env, state, reply)), env.actions(state, reply))) {
        yield "Spell actions so that they survive the text format: not empty, not padded, and without ||.";
      }
      const names = env.actionNames?.map((name) => name.toLowerCase());
      const unknown =
        !env.text && names && env.actions(state, reply).find((one) => !names.includes(one.toLowerCase()));
      if (unknown) yield `Add "${unknown}" to actionNames, or act never sees it.`;
      if (env.inquiry && env.inquiry.critique(state, reply).length !== reply.length)
        yield "Give one critique a place.";
    }
  },

  async *teacher(env, { seeded, episodes }) {
    if (!hasPhrases(env)) return;
    const random = seeded(4);
    const { turns } = await play(env, episodes, random);
    const states = turns.map(({ state }) => frozen(env.teachingState?.(random) ?? state));
    for (const state of states) {
      yield* stateFaults(env, state);
      if (!isGrammatical(env.grammar, env.teach(state, random)))
        yield "Make the teacher's replies follow the grammar.";
    }
  },

  async *splits(env, { seeded, draws }) {
    const random = seeded(5);
    const drawn = await draw(env, "heldOut", draws, random);
    // Where all open alike, a model can learn none by heart, and would learn never to try those that are held out.
    if (!hasPhrases(env) && new Set(drawn.map((state) => env.describe(state))).size === 1) return;
    const heldOut = new Set(drawn.map((state) => JSON.stringify(state)));
    const training = [
      ...(await draw(env, "train", draws, random)),
      ...range(draws).map(() => env.startOutOfReach?.(random)),
    ];
    if (training.some((state) => heldOut.has(JSON.stringify(state))))
      yield "Keep held-out problems out of training: start(split) must draw only problems of that split. splitOf helps.";
  },

  async *typing(env, { seeded, episodes, typedAt }) {
    const random = seeded(6);
    // Where actions have names, the turn drops any other text before `act` sees it.
    const typed = env.actionNames ?? GARBAGE;
    for (const { state } of (await play(env, episodes, random)).turns.slice(0, typedAt)) {
      for (const action of [...typed, ...(env.choices?.(state) ?? [])]) {
        const outcome = await env.act(state, action, random);
        if (!Number.isFinite(outcome.reward)) yield "Pay a finite reward for any text.";
        yield* stateFaults(env, outcome.state);
      }
    }
  },

  async *editor(env, { seeded, episodes }) {
    const { editor } = env;
    if (!editor) return;
    for (const state of await draw(env, "heldOut", episodes, seeded(7))) {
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

const NO_CHANGES = "Never change a state or a reply: return a copy, as in { ...state, count: 1 }.";
const ANY_TEXT = "Without actionNames, act must take any text, since a person may type it.";

/** What to fix about an error that a check met. */
function advice(check: string, error: unknown): string {
  const what = error instanceof OwnCodeError ? error.message : `It threw ${String(error)}.`;
  if (/read.only|not extensible|Cannot delete/.test(what)) return `${what} ${NO_CHANGES}`;
  return check === "typing" ? `${what} ${ANY_TEXT}` : what;
}

/**
 * Everything that an environment must fix to keep the contract, or nothing. States and replies are frozen, so
 * a method that changes one throws. The checks end at the first error, which the later ones would only meet again.
 */
export async function conformanceFaults(env: Environment, seeded: Trial["seeded"]): Promise<string[]> {
  const faults = new Set<string>();
  let current = "";
  try {
    const trial = { seeded, ...(!hasPhrases(env) && (await waits(env, seeded(0))) ? BRIEF : THOROUGH) };
    for (const [name, check] of Object.entries(CHECKS)) {
      current = name;
      for await (const fault of check(env, trial)) faults.add(fault);
    }
  } catch (error) {
    return [...faults, advice(current, error)];
  }
  return [...faults];
}

function extremes(setting: Setting): readonly SettingValue[] {
  if (setting.type === "choice") return setting.choices;
  if (setting.type === "boolean") return [!setting.default];
  return setting.type === "text" ? [] : [setting.min, setting.max];
}

/** A setting that can change during a run must leave the policy's inputs and outputs as they are. */
export function liveSettingFaults(
  { settings, create }: EnvironmentDefinition,
  defaults: Readonly<Record<string, SettingValue>>,
): string[] {
  const sizesWith = (values: object): unknown => {
    const { fields, grammar } = create({ ...defaults, ...values });
    return [fields.map(({ size }) => size), grammar.map(({ tokens }) => tokens.map(({ next }) => next))];
  };
  return Object.entries(settings)
    .filter(
      ([path, setting]) =>
        setting.live && extremes(setting).some((value) => !same(sizesWith({ [path]: value }), sizesWith({}))),
    )
    .map(([path]) => `Take live: true off ${path}, since it changes the fields or the grammar.`);
}
