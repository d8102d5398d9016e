"""The windows of `rts-gym watch` and `rts-gym play`; see docs/watching.md and docs/playing.md."""

import rts_gym.view  # noqa: F401 (it must come before pygame, to keep that from printing)
