"""Repairs of training targets."""
