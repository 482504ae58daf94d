/** A turn's reward enters a transcript as the first of these tokens that fits it. */
export const REWARD_TOKENS: readonly { readonly text: string; fits(reward: number): boolean }[] = [
  { text: "−0.5 or less", fits: (reward) => reward <= -0.5 },
  { text: "below 0", fits: (reward) => reward < 0 },
  { text: "0", fits: (reward) => reward === 0 },
  { text: "under 0.2", fits: (reward) => reward < 0.2 },
  { text: "0.2 to 0.5", fits: (reward) => reward < 0.5 },
  { text: "0.5 to 1", fits: (reward) => reward < 1 },
  { text: "1 or more", fits: () => true },
];

export function rewardToken(reward: number): number {
  return REWARD_TOKENS.findIndex(({ fits }) => fits(reward));
}
