import type { Environment, EnvironmentDefinition } from "../contract";
import type { Drawing, Shape } from "../drawing";
import { card, clipped, gradedSlot, label, searchBox } from "../drawing/shapes";
import {
  act,
  BOOKS,
  ANSWERS,
  grade,
  LINKS,
  notes,
  PEOPLE,
  type Quest,
  question,
  ROLES,
  start,
} from "./library";
import { actions, check, GRAMMAR, teach } from "./reasoning";

function resultLines({ query, results }: Quest): readonly string[] {
  return query && results.length === 0 ? ["Nothing found."] : results;
}

function describe(quest: Quest): string {
  const searched = quest.query ? [`Results for "${quest.query}":`, ...resultLines(quest)] : [];
  const last =
    quest.answer === undefined ? "Use search[words] or finish[answer]." : `Answered: ${quest.answer}`;
  return [question(quest), ...searched, last].join("\n");
}

/** A button for each name on the screen. */
function choices(quest: Quest): string[] {
  const shown = (name: string): boolean => quest.results.some((passage) => passage.includes(name));
  return [
    ...[BOOKS[quest.book], ...PEOPLE.filter(shown)].map((name) => `search[${name}]`),
    ...ANSWERS.filter(shown).map((fact) => `finish[${fact}]`),
  ];
}

function drawAnswer(quest: Quest): Shape[] {
  if (quest.answer === undefined) return [];
  return [
    ...gradedSlot(190, 92, 106, 36, grade(quest, quest.answer) > 0),
    label(229, 110, clipped(quest.answer, 7), 15, { bold: true }),
  ];
}

function draw(quest: Quest): Drawing {
  const shapes = [
    card(0, 0, 300, 26),
    label(150, 13, question(quest), 13, { bold: true }),
    ...searchBox(2, 31, 296, quest.query),
    ...resultLines(quest).flatMap((passage, index): Shape[] => [
      { kind: "circle", x: 12, y: 65 + 14.5 * index, radius: 2.5, fill: "agent" },
      label(21, 65 + 14.5 * index, passage, 12, { anchor: "start" }),
    ]),
    ...drawAnswer(quest),
  ];
  return { width: 300, height: 132, shapes };
}

const environment: Environment<Quest> = {
  horizon: { turns: 5, actionsPerTurn: 1, actions: 5 },
  fields: [
    { name: "book", size: BOOKS.length },
    { name: "role asked", size: ROLES.length },
    { name: "link asked", size: LINKS.length },
    ...ROLES.flatMap((role) => [
      { name: role, size: PEOPLE.length },
      ...LINKS.map((link) => ({ name: `${role}'s ${link}`, size: ANSWERS.length })),
    ]),
  ],
  grammar: GRAMMAR,
  start,
  observe: (quest) => [quest.book, quest.role, quest.link, ...notes(quest, 0), ...notes(quest, 1)],
  actions,
  act,
  check,
  teach,
  describe,
  draw,
  choices,
};

export const search = {
  version: 1,
  title: "Search",
  noun: "question",
  summary:
    "Answer a two-hop question about made-up facts in five turns. Look things up with search[words], and answer with finish[word].",
  settings: {},
  warmStartSteps: 2000,
  create: (): Environment<Quest> => environment,
} satisfies EnvironmentDefinition;
