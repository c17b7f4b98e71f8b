"""Where each built-in game's `RulesOfThumb` are. A module is imported only when its game is played."""

HEURISTICS = {
    "CreatureBank": "homm3.bank:CREATURE_BANK",
    "NavalCombat": "homm3.naval:NAVAL_COMBAT",
    "IslandOfFire": "homm3.adventure.heuristic:ISLAND_OF_FIRE",
    "BarbarianBreakout": "homm3.adventure.heuristic:BARBARIAN_BREAKOUT",
    "TentacleSwampland": "homm3.adventure.heuristic:TENTACLE_SWAMPLAND",
    "NerathDelve": "nerath.delve:NERATH_DELVE",
    "NerathBattle": "nerath.battle:NERATH_BATTLE",
    "LoreBattle": "battlelore.heuristic:LORE_BATTLE",
    "HeroCaptains": "mage_knight.heuristic:HERO_CAPTAINS",
    "Neoba": "city_of_kings.heuristic:NEOBA",
    "Rapuil": "city_of_kings.heuristic:RAPUIL",
    "AncientAllies": "city_of_kings.heuristic:ANCIENT_ALLIES",
    "Pig": "classic.pig:PIG",
    "ConnectFour": "classic.connect_four:CONNECT_FOUR",
}
