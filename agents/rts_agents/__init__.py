"""Opponents and experts for rts-gym."""
