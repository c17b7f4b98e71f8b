"""One fight on the combat board, as a `Combat` record that a game embeds in its own state.

The game fills in the units and calls `deployment.begin_deployment`. While the phase is not READY or OVER, it hands
`player`, `legal` and `apply` on to `decisions`. At READY it does any set-up of its own and calls `turns.begin_fight`.
A game with heroes hands them to `heroes.cardplay` instead.
"""
