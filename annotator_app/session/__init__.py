"""The annotation loop. It is handed a store, a clock and a runner, and knows nothing of Qt."""
