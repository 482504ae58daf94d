/** No expression over four numbers needs more, and it bounds how deep the parser can recurse. */
const MAX_TOKENS = 200;

/** The value of an expression with + − × ÷, brackets and signs, or NaN if it is not one. */
export function evaluate(text: string): number {
  const plain = text.replace(/[×x]/gi, "*").replace(/÷/g, "/").replace(/[−–]/g, "-");
  const tokens = plain.match(/\d+(?:\.\d+)?|\S/g) ?? [];
  if (tokens.length > MAX_TOKENS) return NaN;
  let position = 0;

  function accept(token: string): boolean {
    if (tokens[position] !== token) return false;
    position++;
    return true;
  }

  function factor(): number {
    if (accept("-")) return -factor();
    if (accept("+")) return factor();
    if (!accept("(")) return Number(tokens[position++]);
    const value = sum();
    return accept(")") ? value : NaN;
  }

  function product(): number {
    let value = factor();
    for (;;) {
      if (accept("*")) value *= factor();
      // A zero divisor spoils the whole expression, where Infinity could be divided away again.
      else if (accept("/")) value /= factor() || NaN;
      else return value;
    }
  }

  function sum(): number {
    let value = product();
    for (;;) {
      if (accept("+")) value += product();
      else if (accept("-")) value -= product();
      else return value;
    }
  }

  const value = sum();
  return position === tokens.length ? value : NaN;
}
