import { defineAdvantage } from "collapse-lab";

export default [
  defineAdvantage({
    name: "mine",
    title: "Above the worst",
    estimate: ({ scores }) => scores.map((score) => score - Math.min(...scores)),
  }),
];
