"""Isolation Forest: scikit-learn grows the trees on a sample, and SQL scores the table."""
