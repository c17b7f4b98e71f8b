import ast
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from support import ROOT

FOLDERS = ("envs", "agents", "evaluation", "training", "configs")
MAY_IMPORT = {"envs": 1, "agents": 2, "evaluation": 3, "training": 5}  # how many of the folders, in order


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "meeplegym":
            yield from (f"{node.module}.{alias.name}".split(".")[1:] for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_below_it(folder):
    used = {(path.name, parts[0]) for path in (ROOT / folder).rglob("*.py") for parts in imports(path)}
    assert {pair for pair in used if pair[1] not in FOLDERS[: MAY_IMPORT[folder]]} == set()


def test_no_rule_set_imports_another():
    for path in (ROOT / "envs").glob("*/**/*.py"):
        own = path.relative_to(ROOT / "envs").parts[0]
        assert {parts[1] for parts in imports(path)} <= {own, "core", "kit", "render"}, path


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
        environment = os.environ | {"PYTHONPATH": str(site)}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=elsewhere, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert run("-c", "import meeplegym.envs.kit as kit; print(kit.__file__)").startswith(str(site))
    run("-m", "meeplegym", "train", "Pig", "--steps", "2000", "--out", "run")
    assert '"episodes": 10' in run("-m", "meeplegym", "eval", "Pig", "--agent", "run", "--episodes", "10", "--json")
