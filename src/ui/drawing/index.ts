import "./drawing.css";

export { Actions, Phrase, Phrases, VerdictLegend, VerdictMark } from "./Phrases";
export { DrawingView, Picture } from "./Picture";
export { Replay, statesOf } from "./Replay";
