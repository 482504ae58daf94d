import "../../kit/drawing.css";

export { Actions, Phrase, Phrases, VerdictLegend, VerdictMark } from "./Phrases";
export { Picture } from "./Picture";
export { ShareGrid, type Cell } from "./ShareGrid";
export { Trail } from "./Trail";
