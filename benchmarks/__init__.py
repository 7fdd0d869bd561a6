"""Measurements. They use the simulated cluster of the tests."""
