"""Write moving pictures with the ffmpeg that the video extra brings."""

import itertools
from collections.abc import Iterable
from pathlib import Path

import pygame

from rts_gym.errors import InputError
from rts_gym.extras import require_extra

# One palette for a whole GIF and no dithering: only what has moved is stored again.
_GIF_FILTER = (
    "split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"
)
_FORMATS = {
    ".mp4": {"codec": "libx264", "output_params": ["-crf", "22", "-preset", "veryfast"]},
    ".gif": {"codec": "gif", "pix_fmt_out": "pal8", "output_params": ["-lavfi", _GIF_FILTER]},
}
MAX_GIF_PIXELS = 600_000_000  # over all frames, which wait in memory for the palette


def check_video(path: Path) -> None:
    """Raises InputError if `write_video` could not even begin."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: a video's name must end in {' or '.join(_FORMATS)}")
    require_extra("video", "imageio_ffmpeg", "a video")


def write_video(path: Path, frames: Iterable[pygame.Surface], count: int, per_second: int) -> None:
    """`count` frames of one size, whose sides are even."""
    check_video(path)
    import imageio_ffmpeg

    first, later = next(iterator := iter(frames)), itertools.islice(iterator, count - 1)
    suffix, most = path.suffix.lower(), MAX_GIF_PIXELS // (first.width * first.height)
    if suffix == ".gif" and count > most:
        raise InputError(
            f"a GIF of this size holds {most:,} frames, not {count:,}: "
            "choose a shorter part or a higher speed, or write an .mp4"
        )
    path.write_bytes(b"")  # ffmpeg would not tell why it cannot
    common = {
        "fps": per_second,
        "quality": None,
        "macro_block_size": 2,
        "ffmpeg_log_level": "error",
    }
    writer = imageio_ffmpeg.write_frames(path.absolute(), first.size, **common, **_FORMATS[suffix])
    writer.send(None)
    try:
        for frame in itertools.chain([first], later):
            writer.send(pygame.image.tobytes(frame, "RGB"))
    finally:
        writer.close()
    if path.stat().st_size == 0:
        raise OSError(f"{path}: ffmpeg wrote nothing")
