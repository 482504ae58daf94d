import { describe, expect, it } from "vitest";
import { configure, DEFAULTS } from "../../config";
import { setupOf } from "../../config/environment";
import { readModel } from "../../hub/model";
import { folderOf, tinyModelFiles, tinyModelFolder } from "../../hub/testing";
import { Composer } from "./Composer";
import { LanguageReply } from "./LanguageReply";
import { chatFor, Prompter } from "./prompt";
import { restorePrompt } from "./savedPrompt";
import { Vocabulary } from "./vocabulary";

const { tokenizer } = await tinyModelFiles();
const vocabulary = new Vocabulary(tokenizer);
const END = "<|im_end|>";

const setupWith = (settings = {}) =>
  setupOf(
    configure(DEFAULTS, { policy: "language-model", "lm.action": "free", "lm.maxTokens": 80, ...settings }),
  );

/** The reply of a model that would write `text`, a byte a token. */
function replyOf(text, { settings = {}, actionsPerTurn = 1, given, claimsIn } = {}) {
  const { config } = setupWith(settings);
  const composer = new Composer([0], { config, vocabulary, legal: [], actionsPerTurn }, () => 0, given);
  const [wanted, tokens] = [tokenizer.encode(text), []];
  for (let move; (move = composer.next(tokens));) tokens.push(...(move.force ?? [wanted.shift()]));
  const zeros = tokens.map(() => 0);
  const scored = { tokens, choices: [], logProbs: zeros, entropies: zeros, values: zeros };
  return new LanguageReply(0, { ids: [0] }, composer, scored, vocabulary, 0, claimsIn);
}

describe("a free reply", () => {
  it.each([
    ["fruit", "fruit", "fruit", ["fruit"]],
    ["Two\nlines || é\n", "Two\nlines || é", "Two\nlines || é", ["Two\nlines || é"]],
    ["<think>\nSo é\nthink\n</think>\n\né", "So é\nthink", "<think>\nSo é\nthink", ["é"]],
    ["Opened for it.</think>4", "Opened for it.", "Opened for it.", ["4"]],
    ["<think>a</think><answer>1</answer> or <answer> 2 </answer>", "a", "<think>a", ["2"]],
    ["<think> </think>4", "<think> </think>4", "<think> </think>4", ["4"]],
    ["<think>Never closed", "<think>Never closed", "<think>Never closed", []],
    ["<think>No answer</think>\n", "No answer", "<think>No answer", []],
    ["", "", "", []],
  ])(
    "%j has its reasoning, the tokens that MI scores, and its action",
    (text, reasoning, scored, actions) => {
      const reply = replyOf(text + END);
      expect([reply.text, reply.reasoningText, reply.actions]).toEqual([text, reasoning, actions]);
      expect(tokenizer.decode(reply.tokenIds.slice(0, reply.reasoningLength))).toBe(scored);
      expect(reply.tokenIds).toEqual(tokenizer.encode(text + END));
      expect(reply.tokens.map((token) => token.text).join("")).toBe(text);
      expect(reply.cutOff).toBe(false);
    },
  );

  it("is split into actions where a turn has several", () => {
    const { actions } = replyOf(`<think>a || b</think>Up || Left${END}`, { actionsPerTurn: 2 });
    expect(actions).toEqual(["Up", "Left"]);
  });

  it("is graded as far as it got when it is cut off, unless words are demanded", () => {
    const settings = { "lm.maxTokens": 5 };
    expect(replyOf("It is 42", { settings })).toMatchObject({ cutOff: true, actions: ["It is"] });
    expect(replyOf("It is 42", { settings: { ...settings, "lm.minWords": 1 } }).actions).toEqual([]);
  });

  it("can take over another's reasoning, and then writes only its answer", () => {
    const given = replyOf(`<think>Theirs.</think>1${END}`).thoughtIds;
    expect(replyOf(`2${END}`, { given })).toMatchObject({ reasoningText: "Theirs.", actions: ["2"] });
  });

  it("has its claims marked where they stand, after the tag", () => {
    const claimsIn = () => [{ from: 3, to: 5, holds: true }];
    const { tokens, marks } = replyOf(`<think>\nSo 42.</think>42${END}`, { claimsIn });
    expect(tokens.flatMap(({ text }, t) => (marks[t] === "true" ? text : [])).join("")).toBe(" 42");
  });
});

describe("the prompt of a free reply", () => {
  const said = (role) => (content) => ({ role, content });
  const [system, user, assistant] = ["system", "user", "assistant"].map(said);
  function messagesOf(briefing, settings = {}, earlier = []) {
    const setup = setupWith(settings);
    const env = { ...setup.env, briefing, describe: String };
    return chatFor({ ...setup, env }, env, { state: "Now?", earlier }).messages;
  }

  it("is the problem alone in the chat template, which a saved prompt is restored to", () => {
    const setup = setupWith({ env: "countdown" });
    const task = { describe: String };
    const { text } = new Prompter(setup, tokenizer).promptFor(task, { state: "Now?", earlier: [] });
    expect(text).toBe("<|im_start|>user\nNow?<|im_end|>\n<|im_start|>assistant\n");
    for (const saved of [text.trim(), "user\nNow?\nassistant", "Now?"])
      expect(restorePrompt(saved, tokenizer)).toBe(text);
  });

  it("leaves a model's thinking on, which a reply in lines turns off", async () => {
    const template = new TextEncoder().encode(
      "<|im_start|>assistant\n{% if enable_thinking is false %}<think></think>\n\n{% endif %}",
    );
    const files = { ...(await tinyModelFolder()), "chat_template.jinja": template };
    const thinker = (await readModel(folderOf("thinker", files), [])).tokenizer;
    const [free, lines] = ["free", "written"].map((action) => {
      const prompter = new Prompter(setupWith({ "lm.action": action }), thinker);
      return prompter.promptFor({ describe: String }, { state: "", earlier: [] }).text;
    });
    expect([free, lines]).toEqual(["<|im_start|>assistant\n", `${free}<think></think>\n\nThink:`]);
    expect(restorePrompt("user\n?\nassistant", thinker)).toBe(free);
    expect(restorePrompt("user\n?\nassistant\n<think></think>", thinker)).toBe(`${free}<think></think>\n\n`);
  });

  it("holds earlier turns as they were written, and no reward", () => {
    const reply = { noted: "First?", text: "<think>a\nb</think> c", reasoningText: "a\nb", actions: ["c"] };
    expect(messagesOf(undefined, {}, [{ reply, reward: 1 }])).toEqual([
      user("First?"),
      assistant(reply.text),
      user("Now?"),
    ]);
  });

  it("has the user's system message, or else the problem's, or else the task's", () => {
    const chat = [user("a"), assistant("b"), user("c")];
    const briefing = {
      instruction: "Task's",
      examples: [{ problem: "p", reasoning: "", answer: "q" }],
      messages: () => [system("Problem's"), ...chat],
    };
    const rest = [user("p"), assistant("q"), ...chat];
    expect(messagesOf(briefing, { "lm.instruction": "User's" })).toEqual([system("User's"), ...rest]);
    expect(messagesOf(briefing)).toEqual([system("Problem's"), ...rest]);
    expect(messagesOf({ ...briefing, messages: () => chat })).toEqual([system("Task's"), ...rest]);
    expect(messagesOf(briefing, { "lm.instruction": "none" })).toEqual(rest);
  });
});
