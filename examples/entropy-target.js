// A controller that holds the policy's entropy near a target, by raising or lowering the entropy bonus.
//   collapse-lab train --plugin entropy-target.js --set entropy-target.enabled=true
import { defineController } from "collapse-lab";

const [SMALLEST, LARGEST] = [1e-5, 1];

export default [
  defineController({
    name: "entropy-target",
    title: "Entropy target",
    summary: "Moves the entropy bonus so that the entropy of a token stays near a target.",
    settings: {
      nats: { type: "number", default: 1.5, min: 0, max: 20, label: "Target", help: "In nats a token." },
      gain: {
        type: "number",
        default: 0.1,
        min: 0,
        max: 10,
        label: "Gain",
        help: "The share by which the bonus moves in a step, for each nat that entropy is off.",
      },
    },
    control(metrics, { settings, config }) {
      // A step whose filter kept no group makes no update, and has no entropy to report.
      const entropy = metrics["actor/token_entropy"];
      if (typeof entropy !== "number") return;
      const bonus = config.entropyCoef * Math.exp(settings.gain * (settings.nats - entropy));
      return { entropyCoef: Math.min(LARGEST, Math.max(SMALLEST, bonus)) };
    },
  }),
];
