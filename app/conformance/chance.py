"""An apply's listed outcomes are complete, and agree with sampling."""

import numpy as np

from meeplegym.conformance.trial import Trial

_SAMPLES = 1000
_TOO_UNLIKELY = 1e-9  # for one outcome's count; small, because thousands are compared


def check_outcomes(trial: Trial) -> None:
    from scipy.stats import binom  # slow to load, and the check of determinism imports this package in a new process

    model, sampled = trial.model, 0
    for index in trial.rng.permutation(len(trial.moves))[: 15 * trial.episodes]:
        state, action, after = trial.moves[index]
        outcomes = model.outcomes(state, action)
        odds = {model.key(result): probability for probability, result in outcomes}
        trial.expect(abs(sum(odds.values()) - 1) < 1e-9, f"the outcomes of action {action} do not sum to 1", state)
        trial.expect(model.key(after) in odds, f"action {action} gave an outcome that is not listed", state)
        if len(odds) == 1 or sampled >= 2 * trial.episodes:
            continue
        sampled += 1
        results, counts = np.unique(model.step(np.full(_SAMPLES, state), action, trial.rng), return_counts=True)
        seen = dict(zip(model.key(results), counts, strict=True))
        trial.expect(seen.keys() <= odds.keys(), f"action {action} gave an outcome that is not listed", state)
        observed, expected = np.array([seen.get(key, 0) for key in odds]), np.minimum(list(odds.values()), 1)
        tails = np.minimum(binom.cdf(observed, _SAMPLES, expected), binom.sf(observed - 1, _SAMPLES, expected))
        trial.expect(tails.min() > _TOO_UNLIKELY, f"samples of action {action} disagree with its odds", state)
