export default {
  name: "parity",
  summary: "Say whether the number is odd or even.",
  create: () => ({
    horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
    actionNames: ["odd", "even"],
    // Numbers from 900 on are held out.
    start: (split, random) => Math.floor(split === "train" ? 900 * random() : 900 + 100 * random()),
    describe: (number) => `The number is ${number}.`,
    act(number, action) {
      const right = action === (number % 2 ? "odd" : "even");
      return { state: number, reward: Number(right), status: right ? "solved" : "failed" };
    },
  }),
};
