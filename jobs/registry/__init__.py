"""What was done and kept: runs, model files, published lists and backtests."""
