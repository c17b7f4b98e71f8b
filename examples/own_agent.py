"""An agent that uses only the public view: `python examples/own_agent.py`.

From the command line: `meeplegym eval CreatureBank --agent examples/own_agent.py:focus_fire`.
"""

import meeplegym


def hits_to_kill(attacker, target):
    return (target.hp + target.spare_hp) / max(attacker.attack - target.defense, 0.3)


def focus_fire(view):
    """Hit the enemy that will fall soonest, moving next to it if need be. With nobody in reach, defend."""
    active = view.data.active
    attacks = [action for action in view.legal if action.kind == "attack"]
    if attacks:
        return min(attacks, key=lambda action: hits_to_kill(active, action.target))
    charges = [action for action in view.legal if action.kind == "move" and action.next_to]
    if charges and view.data.decision == "act":
        return min(charges, key=lambda action: min(hits_to_kill(active, enemy) for enemy in action.next_to))
    waits = [action for action in view.legal if action.kind in ("defend", "pass")]
    if waits and view.data.decision != "deploy":
        return waits[0]
    return view.legal[0]


def main(episodes=500):
    for agent in ("random", focus_fire):
        print(meeplegym.evaluate("CreatureBank", agent, episodes=episodes))


if __name__ == "__main__":
    main()
