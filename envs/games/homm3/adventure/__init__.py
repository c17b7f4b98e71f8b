"""The adventure map, which the three scenarios share.

All that is pending is a stack of tasks, the agenda. A task is one of the steps in state/steps.py: automatic, a chance
event or a question. It may put further tasks on top. With an empty agenda the player whose turn it is acts freely.
While a fight is under way the agenda waits. Start reading at rules/flow.py.
"""
