"""Trains against the real OpenEnv library, which this script serves on loopback with a single session.

    pip install openenv textarena reasoning-gym
    npm run test:openenv

It plays a TextArena game, once with the seed and once ignoring it, as some servers do, and then a
reasoning-gym task. Arguments go on to `collapse-lab train`, as `--model FOLDER` does.
"""
import json, socket, subprocess, sys, threading, time
from contextlib import contextmanager
from pathlib import Path

import reasoning_gym, textarena, uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from websockets.sync.client import connect

TRAIN = ["node", str(Path(__file__).resolve().parents[2] / "dist" / "cli.js"), "train"]
SMALL = ["groups=2", "groupSize=2", "metrics.validationSize=2", "metrics.probePrompts=4", "metrics.probeSamples=1"]
# What the server was sent and what it paid, for each step.
steps = []


class Move(Action):
    message: str


class Board(Observation):
    messages: list[dict]
    current_player_id: int


class GuessTheNumber(Environment):
    state = State()

    def reset(self, seed=None, **_):
        self.game = textarena.make("GuessTheNumber-v0")
        self.game.reset(num_players=1, seed=seed)
        return self.observe()

    def step(self, action, **_):
        done, _ = self.game.step(action.message)
        reward = self.game.close()[0][0] if done else 0
        steps.append((action.message, reward))
        return self.observe(done=done, reward=reward)

    def observe(self, **outcome):
        player, text = self.game.get_observation()
        return Board(messages=[{"sender_id": -1, "content": text}], current_player_id=player, **outcome)


class UnseededGuessing(GuessTheNumber):
    def reset(self, **_):
        board = super().reset()
        # A model that makes no valid guess would never tell two games apart.
        board.messages[0]["content"] += f"\nThis is game {time.monotonic_ns()}."
        return board


class Answer(Action):
    answer: str


class Question(Observation):
    question: str | None = None
    correct_answer: str | None = None


class Gym(Environment):
    state = State()

    def reset(self, dataset_name, seed, size):
        self.dataset = reasoning_gym.create_dataset(dataset_name, seed=seed, size=size)
        return Question(question=self.dataset[0]["question"])

    def step(self, action, **_):
        reward = self.dataset.score_answer(action.answer, self.dataset[0])
        steps.append((action.answer, reward))
        return Question(correct_answer=self.dataset[0]["answer"], reward=reward, done=True)


@contextmanager
def served(*classes):
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(create_fastapi_app(*classes), log_level="critical"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    steps.clear()
    try:
        yield f"127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


def train(address, *settings):
    flags = [part for setting in [*SMALL, *settings] for part in ("--set", setting)]
    ran = subprocess.run([*TRAIN, "--openenv", address, "--steps", "1", *flags, *sys.argv[1:]], capture_output=True, text=True)
    print(ran.stderr)
    return [json.loads(line) for line in ran.stdout.splitlines()], ran.stderr


with served(GuessTheNumber, Move, Board) as address:
    lines, said = train(address, "openenv.turns=3", "lm.maxTokens=12")
    assert [line["step"] for line in lines] == [0, 1] and "does not repeat" not in said
    assert lines[0]["train/turns"] > 1, "no episode had a second turn"
    assert lines[0]["probe/mi_ceiling"] > 0, "every episode opens alike, so MI belongs to later turns"
    with connect(f"ws://{address}/ws") as other:
        other.send(json.dumps({"type": "reset", "data": {}}))
        other.recv()
        assert "is full" in train(address)[1]

with served(UnseededGuessing, Move, Board) as address:
    lines, said = train(address, "openenv.turns=2", "lm.maxTokens=6", "metrics.probeEvery=0", "metrics.validateEvery=0")
    assert len(lines) == 2 and "one at a time" in said

with served(Gym, Answer, Question) as address:
    assert "dataset_name" in train(address)[1], "the server's own reason was not passed on"
    lines, _ = train(address, 'openenv.reset={"dataset_name": "chain_sum", "size": 1}')
    assert len(lines) == 2 and lines[0]["probe/mi_ceiling"] > 1
    assert abs(lines[1]["reward/mean"] - sum(reward for _, reward in steps[-4:]) / 4) < 1e-6

print("The real OpenEnv server was played as it should be.")
