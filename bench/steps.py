"""Time per step against a bare SDK loop and three frameworks, taking turns against one scripted server."""

import json
import os
import random
import subprocess
import sys
import threading
from pathlib import Path
from statistics import median

from bench import model_server
from bench.measure import report

RUNS, WARM_UP = 40, 3
FRAMEWORKS = ("openai_agents", "pydantic_ai", "langgraph")
THEIR_PYTHON = str(Path(__file__).parents[1] / ".venv-frameworks" / "bin" / "python")
OFFLINE = {
    "LANGSMITH_TRACING": "false",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
    "DO_NOT_TRACK": "1",
    "NO_PROXY": "127.0.0.1",
}


def main() -> None:
    server = model_server.server()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    workers = {
        name: subprocess.Popen(
            [
                THEIR_PYTHON if name in FRAMEWORKS else sys.executable,
                "-m",
                "bench.contestants",
                name,
                f"http://127.0.0.1:{server.server_port}/v1",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | OFFLINE,
            text=True,
        )
        for name in ("bare_sdk", "giftgenius", *FRAMEWORKS)
    }
    samples: dict[str, list[float]] = {name: [] for name in workers}
    order = random.Random(0)
    for run in range(WARM_UP + RUNS):
        for name in order.sample(list(workers), len(workers)):
            samples[name].append(_play(workers[name], f"run-{run}"))
    step = {name: median(times[WARM_UP:]) / model_server.STEPS for name, times in samples.items()}
    report("A step of the bare SDK loop", step["bare_sdk"] * 1000, "ms")
    for name in ("giftgenius", *FRAMEWORKS):
        report(
            f"A step of {name}, against that",
            step[name] / step["bare_sdk"],
            "x",
            2.0 if name == "giftgenius" else None,
        )
    for worker in workers.values():
        worker.communicate()


def _play(worker: subprocess.Popen[str], name: str) -> float:
    assert worker.stdin and worker.stdout
    print(name, file=worker.stdin, flush=True)
    took, answer = json.loads(worker.stdout.readline())
    assert answer == "".join(model_server.ANSWER), answer
    return float(took)


if __name__ == "__main__":
    main()
