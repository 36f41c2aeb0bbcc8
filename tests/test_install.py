import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_whole_app_and_runs_outside_the_checkout(tmp_path):
    wheel = zipfile.ZipFile(
        next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    )
    assert {"app.py", ".streamlit/config.toml"} <= set(wheel.namelist())
    wheel.extractall(tmp_path / "site")
    script = "import ui.cli; assert 'site' in ui.cli.__file__; ui.cli.main()"
    line = '{"conversation": "a", "say": "for my dad who loves golf, $40"}'
    done = subprocess.run(
        [sys.executable, "-c", script, "chat", "--json"],
        input=line,
        cwd=tmp_path / "site",
        capture_output=True,
        text=True,
    )
    assert '"id": "sample:' in done.stdout, done.stderr
