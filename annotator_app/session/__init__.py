"""The annotation loop. It is handed a store, a clock and a runner, and knows nothing of Qt.

The window holds a `ProjectFile`, its `Session`, and an `Editor` for that. The store, the journal
and the learning loop are in the `SessionState` behind them, which the window cannot reach.
"""
