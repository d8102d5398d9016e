"""Built-in agents grow stronger in place, so a result records which ones it met."""

# Raise it in a release that changes how any of them plays. A result without it is of revision 1.
AGENTS_REVISION = 2
