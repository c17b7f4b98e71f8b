"""The City of Kings with its Ancient Allies character pack: `Neoba`, `Rapuil` and `AncientAllies`."""
