/**
 * zlib's preset dictionary for version 1 of links: a typical experiment, which keeps a link short enough for a
 * QR code. It supplies no values, only text to point at. Never edit it, or no released link can be read.
 */
export const LINK_DICTIONARY: string = [
  '{"envVersion":1,"experiment":{"title":"Template collapse","preset":"template-collapse","config":{"en',
  'v":"sokoban","policy":"compact","outOfReach":0.7,"stepCost":0,"formatPenalty":0.1,"reply.earlyEnd":f',
  'alse,"reply.looseFormat":false,"blind":false,"groups":32,"groupSize":4,"reward.taskWeight":1,"reward',
  '.normalization":"identity","reward.grouping":"state","reward.perTurn":false,"algorithm":"grpo","adva',
  'ntage":"grpo","loss":"ppo","aggregation":"token-mean","clipLow":0.2,"clipHigh":0.28,"dualClip":3,"ga',
  'mma":1,"lambda":1,"turnGamma":0.95,"valueClip":0.5,"lengthWeighting":false,"zeroTaskAdvantage":false',
  ',"entropyCoef":0.025,"klCoef":0,"klType":"k1","klIn":"loss","filter.enabled":false,"filter.strategy"',
  ':"top-p","filter.value":0.9,"filter.metric":"reward-variance","filter.order":"largest","filter.sprea',
  'd":"std","filter.includeZero":false,"filter.topPMode":"linear","filter.epsilon":0.01,"filter.lossSca',
  'ling":"none","filter.softReweight":false,"arew.mode":"off","arew.weighting":"minority-fixed","arew.s',
  'trength":0.2,"arew.noise":0,"carl.weight":0,"carl.multiscaleWeight":0.5,"carl.cloudWeight":0.3,"carl',
  '.discontinuityWeight":0.2,"carl.phaseAdaptive":false,"carl.diversityWeight":0,"carl.diversity":"cosi',
  'ne","learningRate":0.0007,"criticLearningRate":0.01,"adam.beta1":0.5,"adam.beta2":0.95,"adam.weightD',
  'ecay":0,"maxGradNorm":1,"minibatchSize":0,"epochs":1,"rolloutReuse":1,"metrics.probeEvery":2,"metric',
  's.validateEvery":5,"metrics.validationSize":256,"metrics.informationEvery":100,"metrics.gradientsEve',
  'ry":0,"earlyStop":false,"bandit.reversed":false,"bandit.safePay":0.1,"frozenLake.slip":0.02,"prefere',
  'nce.variant":"pe-g","preference.attributes":4,"preference.focus":2},"seed":1,"seeds":1,"arms":[{"id"',
  ':0,"name":"No filter","colour":0,"changes":[]},{"id":1,"name":"Filter","colour":1,"fork":{"parent":0',
  ',"step":30},"changes":[{"step":31,"path":"filter.enabled","value":true}]}],"backend":"auto","locked"',
  ':[],"questions":[]}}',
].join("");
