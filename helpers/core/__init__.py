"""What every folder may use: estimator conventions, input checks, chunks and progress."""
