"""NerathBattle: buy an army, and fight one battle."""
