"""Fit the validator of substitutes on labelled data."""
