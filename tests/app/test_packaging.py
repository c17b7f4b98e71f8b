import os
import shutil
import subprocess
import sys
import zipfile

from tests.support import ROOT

FOLDERS = ("envs", "agents", "evaluation", "training", "configs")


def test_the_wheel_trains_and_evaluates_outside_the_checkout(tmp_path):
    source, site, elsewhere = tmp_path / "source", tmp_path / "site", tmp_path / "elsewhere"
    for folder in (*FOLDERS, "app"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, source)
    shipped = {
        path.relative_to(source).as_posix().removeprefix("app/") for path in source.glob("*/**/*") if path.is_file()
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        assert {f"meeplegym/{name}" for name in shipped} <= set(wheel.namelist())
        wheel.extractall(site)
    elsewhere.mkdir()

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), os.environ["PYTHONPATH"]])}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=elsewhere, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert run("-c", "import meeplegym.envs.kit as kit; print(kit.__file__)").startswith(str(site))
    run("-m", "meeplegym", "train", "Pig", "--steps", "2000", "--out", "run")
    assert '"episodes": 10' in run("-m", "meeplegym", "eval", "Pig", "--agent", "run", "--episodes", "10", "--json")
