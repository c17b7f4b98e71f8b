import minari
import numpy as np
import pytest

import meeplegym
from meeplegym.evaluation.storage.minari import export_minari


@pytest.fixture(autouse=True)
def datasets(monkeypatch, tmp_path):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    return tmp_path / "minari"


def exported(results, name="pig/test-v0"):
    export_minari(results.matches[0], results.steps(), name)
    return minari.load_dataset(name)


def test_each_episode_plays_again_in_the_recovered_environment(tmp_path, cli):
    settings = {"opponent": "heuristic:hold_at=9", "vary": {"goal": [15, 30]}, "reward": "shaped", "noise": 0.3}
    meeplegym.collect("Pig", "heuristic", episodes=12, seed=4, out=tmp_path / "data", **settings)
    assert cli("export", tmp_path / "data", "pig/test-v0", "--minari").status == 0
    dataset = minari.load_dataset("pig/test-v0")
    env, begun = dataset.recover_environment(), dataset.storage.get_episode_metadata(range(len(dataset)))
    assert len(dataset) > 8 and list(minari.list_local_datasets()) == ["pig/test-v0"]
    for episode, start in zip(dataset, begun, strict=True):
        observation, info = env.reset(seed=start["seed"], options=start["options"])
        steps = [env.step(action) for action in episode.actions]
        observations, rewards, terminations, _, infos = zip(*steps, strict=True)
        assert np.array_equal([observation, *observations], episode.observations)
        assert np.array_equal([one["action_mask"] for one in (info, *infos)], episode.infos["action_mask"])
        assert np.allclose(rewards, episode.rewards) and np.array_equal(terminations, episode.terminations)


def test_self_play_gives_an_episode_for_each_seat():
    dataset = exported(meeplegym.collect("ConnectFour", "random", opponent="self", episodes=5))
    assert [episode.infos["player"][0] for episode in dataset] == [0, 1] * 5
    assert sum(episode.rewards.sum() for episode in dataset) == 0


def test_a_dataset_names_no_python_opponent():
    results = meeplegym.collect("Pig", "random", opponent=lambda view: "hold", episodes=2)
    assert exported(results).env_spec is None


def test_nothing_is_overwritten_or_half_written(datasets):
    results = meeplegym.collect("Pig", "random", episodes=2)
    exported(results)
    for name, message in (("pig/test-v0", "nothing is overwritten"), ("pig", "looks like"), ("../up-v0", "looks like")):
        with pytest.raises(ValueError, match=message):
            exported(results, name)

    def interrupted():
        yield from results.steps()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_minari(results.matches[0], interrupted(), "other-v0")
    assert [path.name for path in datasets.iterdir()] == ["pig"]
