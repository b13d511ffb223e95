"""Workflows over a graph and its models: train, score, backtest, look up."""
