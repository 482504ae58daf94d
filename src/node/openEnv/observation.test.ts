import { expect, it } from "vitest";
import { fieldsOf, observationText } from "./observation";
import { addressOf } from "./server";

const said = (...lines) => [{ sender_id: -1, content: lines.join("\n") }];

it("shows text, messages and named values, each once", () => {
  const first = fieldsOf({
    prompt: "Guess.",
    messages: said("Guess."),
    left: 3,
    score: null,
    info: { secret: 4 },
  });
  const second = fieldsOf({ prompt: "Guess.", messages: said("Guess.", "[2]", "Higher."), left: 2 });
  expect(observationText(first)).toBe("Guess.\nleft: 3");
  expect(observationText(second)).toBe("Guess.\n[2]\nHigher.\nleft: 2");
  expect(observationText({ messages: second.messages }, first)).toBe("[2]\nHigher.");
});

it.each([
  "localhost:8000",
  " http://localhost:8000/ ",
  "ws://localhost:8000/ws",
  "http://me:secret@localhost:8000/web",
])("reads the address %j", (typed) => expect(addressOf(typed)).toBe("http://localhost:8000"));
