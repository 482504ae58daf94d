import "../../kit/drawing.css";

export { Actions, Phrase, Phrases, useVerdictsGiven, VerdictLegend, VerdictMark } from "./Phrases";
export { Picture } from "./Picture";
export { recurringIn, type Recurring } from "./recurring";
export { ShareGrid, type Cell } from "./ShareGrid";
export { Trail } from "./Trail";
