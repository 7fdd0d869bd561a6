"""Collect a cluster's evidence over SSH. The command line is its only public interface."""
