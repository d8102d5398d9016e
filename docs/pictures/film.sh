#!/bin/sh
# Makes game.gif, for the README. The times pick a battle, and need picking again if the manager changes.
rts-gym watch manager manager --map coast --start 12:52 --end 13:22 --speed 3 --zoom 24 \
    --size 1000x560 --fps 15 --out "$(dirname "$0")/game.gif" --force
