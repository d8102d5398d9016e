"""The strongest arena agent: it improves one plan for its whole army throughout a fight."""
