"""`python -m pinocchio_hf` is the `pinocchio-hf` command."""

from .cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
