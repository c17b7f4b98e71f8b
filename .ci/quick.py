"""The tests that depend most on the platform and on Python's version, in an environment of their own without torch.

python .ci/quick.py [PYTEST OPTION ...]
"""

import os
import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ONLY_FOR_TRAINING = {"sb3-contrib", "stable-baselines3", "tensorboard", "torch"}
GOLDEN = "tests/conformance/test_every_game.py::test_golden_playthrough"
TESTS = [
    "tests/envs/compiler",
    "--ignore=tests/envs/compiler/test_compile_command.py",
    *(f"{GOLDEN}[{game}]" for game in ("Pig", "ConnectFour", "CreatureBank", "NerathBattle", "Neoba")),
]


def main() -> None:
    home = ROOT / ".venv" / f"quick-{sys.implementation.cache_tag}"
    venv.create(home, with_pip=True, symlinks=os.name != "nt")
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = [name for name in project["dependencies"] if re.split(r"[^\w-]", name)[0] not in ONLY_FOR_TRAINING]
    install = ["pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile", "-c", "constraints.txt"]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # or each test's process would parse NumPy afresh
    for command in (
        [*install, *needed, "hypothesis", "pytest", "pytest-xdist"],
        [*install, "--no-deps", "-e", "."],
        ["pytest", "-q", *sys.argv[1:], *TESTS],
    ):
        if status := subprocess.call([python, "-m", *command], cwd=ROOT, env=environment):
            sys.exit(status)


if __name__ == "__main__":
    main()
