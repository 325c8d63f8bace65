"""Training and calibrating our checker."""
