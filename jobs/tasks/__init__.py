"""Failures and materials, each from its records through training and scoring to the write-back."""
