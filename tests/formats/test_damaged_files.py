"""A file that has gone wrong either still reads, or gets one message. Any other exception fails these tests."""

import json
import shutil

import pytest
from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

import meeplegym
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.training import runs
from tests.formats.damage import damaged
from tests.formats.readers import READERS, V1, rules

LONGEST_MESSAGE = 2500


def survives(read, original, path, examples):
    @settings(max_examples=examples, suppress_health_check=list(HealthCheck))
    @given(st.randoms(use_true_random=True))
    def check(rng):
        path.unlink(missing_ok=True)  # ext4 waits for the disk when a file is overwritten
        path.write_bytes(content := damaged(original, rng))
        note(content)
        try:
            read(path)
        except BadInput as error:
            assert 10 < len(str(error)) < LONGEST_MESSAGE
            assert "errors.pydantic.dev" not in str(error)

    check()


@pytest.mark.parametrize(("folder", "file"), READERS)
def test_a_damaged_file_reads_or_is_refused(folder, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a config may name a folder to write in
    shutil.copytree(V1 / folder, tmp_path / "copy")
    path, read = next(tmp_path.glob(f"copy/{file}")), READERS[folder, file]
    read(path)
    survives(read, V1 / folder / path.relative_to(tmp_path / "copy"), path, 20)


@pytest.mark.parametrize("name", BUILT_IN)
def test_damaged_rules_read_or_are_refused(name, tmp_path):
    original = tmp_path / "original.json"
    original.write_text(meeplegym.load_game(name).rules.model_dump_json())
    rules(name, original)
    survives(lambda path: rules(name, path), original, tmp_path / "rules.json", 20)


@pytest.mark.parametrize(
    ("kind", "file", "old", "new", "message"),
    [
        ("tournament", "results.json", '"episodes": 12', '"episodes": "12"', "results.json is damaged: key episodes"),
        ("tournament", "results.json", '"episodes": 12', '"episodes": 5', "parquet is damaged .*from 0 to 4"),
        ("tournament", "results.json", '"game": "Pig"', '"game": "os:getcwd"', "the game's name is wrong"),
        ("sweep", "summary.json", '"goal": "10"', '"goal": "11"', "do not fill the axes. Delete it"),
        ("failures", "errors.jsonl", '"match": 0', '"match": ', "errors.jsonl, line 1, is not valid JSON"),
    ],
)
def test_damaged_results_name_the_file_and_the_cause(kind, file, old, new, message, tmp_path):
    folder = shutil.copytree(V1 / "results" / kind, tmp_path / "copy")
    (folder / file).write_text((folder / file).read_text().replace(old, new, 1))
    with pytest.raises(BadInput, match=message):
        results = meeplegym.load_results(folder)
        _ = results.summary, results.rows, results.failures()


def test_a_changed_digit_in_a_checkpoints_progress_is_found(tmp_path):
    content = (V1 / "runs/ppo/checkpoint.safetensors").read_bytes()
    (tmp_path / runs.CHECKPOINT_FILE).write_bytes(content.replace(b'\\"steps\\":512', b'\\"steps\\":513', 1))
    with pytest.raises(BadInput, match="its progress does not match its checksum"):
        runs.read_checkpoint(tmp_path)


def test_half_a_character_in_an_agents_error_does_not_stop_a_report(tmp_path):
    folder = shutil.copytree(V1 / "results/failures", tmp_path / "copy")
    failure = {"match": 0, "episode_index": 5, "agent": "flaky", "error": "\U0001f600 cut at \ud83d"}
    (folder / "errors.jsonl").write_text(json.dumps(failure) + "\n")
    (folder / "summary.json").unlink()
    assert "\U0001f600 cut at ?" in meeplegym.report(folder, tmp_path / "page.html").read_text("utf-8")
