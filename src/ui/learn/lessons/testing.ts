/** For tests: a lesson of two tiny runs. Each finding is its step and one arm's gradient norm there. */
import { seen, type Fork, type Lesson, type MomentPage } from "./lesson";

const SMALL = {
  groups: 4,
  "metrics.validationSize": 4,
  "metrics.probeEvery": 0,
  "metrics.informationEvery": 0,
};

export const FILTER: Fork = {
  role: "filter",
  at: 3,
  latest: 4,
  overrides: { "filter.enabled": true },
};

const gradientOf = (role: string): Pick<MomentPage, "kind" | "lead" | "text" | "select" | "explain"> => ({
  kind: "moment",
  lead: "Watch.",
  text: "",
  select: role,
  explain: (run) => seen("Found.", `${run.step}: ${run.at(role, "actor/grad_norm")}`),
});

export const LESSON: Lesson = {
  id: "test",
  title: "Test",
  summary: "",
  pages: [
    {
      kind: "choice",
      id: "guess",
      scene: { preset: "bandit-lock-in", steps: 6, overrides: SMALL },
      lead: "Predict.",
      text: "Which?",
      options: { a: "A", b: "B" },
      answer: "a",
    },
    { id: "first", step: 3, ...gradientOf("control") },
    { id: "split", step: 6, forks: [FILTER], ...gradientOf("filter") },
    {
      id: "other",
      scene: { preset: "math-collapse", steps: 2, overrides: SMALL },
      step: 2,
      ...gradientOf("control"),
    },
    { kind: "write", id: "explain", lead: "Explain.", text: "Why?" },
  ],
};
