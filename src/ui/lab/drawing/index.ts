import "../../kit/drawing.css";

export { Actions, Phrase, Phrases, VerdictLegend, VerdictMark } from "./Phrases";
export { Picture } from "./Picture";
