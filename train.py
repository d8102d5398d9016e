"""Train an agent against the rushes, then print its win rates. `--help` lists the options."""

from rts_baselines.cli import main
from rts_baselines.cli.training import train

if __name__ == "__main__":
    main(commands={"train": train})
