"""The papers' experiments, one module for each paper."""
