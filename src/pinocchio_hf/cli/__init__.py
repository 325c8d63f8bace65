"""The `pinocchio-hf` command."""
