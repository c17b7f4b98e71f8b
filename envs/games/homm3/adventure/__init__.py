"""The adventure map, which the three scenarios share.

All that is pending is a stack of tasks, the agenda. A task is automatic, a chance event or a question, and may put
further tasks on top. With an empty agenda the player whose turn it is acts freely. While a fight is
under way the agenda waits. `engine` has the entry points.
"""
