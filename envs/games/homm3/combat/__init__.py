"""One fight on the combat board, as a `Combat` record that a game embeds in its own state.

The game fills in the units and calls `deployment.begin_deployment`. While the phase is not READY or OVER, it hands
`player`, `legal` and `apply` on to `rules.flow`. At READY it does any set-up of its own and calls `turns.begin_fight`.
"""
