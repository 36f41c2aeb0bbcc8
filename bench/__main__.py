"""Runs each benchmark in a process and a data folder of its own, and prints its figures."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

BENCHMARKS = ("steps", "prompts", "turns", "catalog", "pages", "people")

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark called {unknown.pop()}. There are: {', '.join(BENCHMARKS)}.")
inherited = {
    name: value for name, value in os.environ.items() if not name.startswith(("GIFTGENIUS_", "OPENAI_"))
}
for name in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory() as home:  # also the working folder, so that no .env is read
        settings = {"GIFTGENIUS_HOME": home, "PYTHONPATH": str(Path.cwd())}
        subprocess.run(
            [sys.executable, "-m", f"bench.{name}"], env=inherited | settings, cwd=home, check=True
        )
