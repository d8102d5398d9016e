"""Write moving pictures with the ffmpeg that the video extra brings."""

import contextlib
import errno
import itertools
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import pygame

from rts_gym.errors import InputError
from rts_gym.extras import require_extra
from rts_gym.files import replacing

# One palette for a whole GIF and no dithering: only what has moved is stored again.
_GIF_FILTER = (
    "split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"
)
_FORMATS = {
    ".mp4": "-vcodec libx264 -pix_fmt yuv420p -crf 22 -preset veryfast -f mp4",
    ".gif": f"-vcodec gif -pix_fmt pal8 -lavfi {_GIF_FILTER} -f gif",
}
MAX_GIF_PIXELS = 600_000_000  # over all frames, which wait in memory for the palette


def check_video(path: Path) -> None:
    """Raises InputError if `write_video` could not even begin."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: a video's name must end in {' or '.join(_FORMATS)}")
    require_extra("video", "imageio_ffmpeg", "a video")


def write_video(path: Path, frames: Iterable[pygame.Surface], count: int, per_second: int) -> None:
    """`count` frames of one size, whose sides are even. A failure leaves `path` as it was."""
    check_video(path)
    first, later = next(iterator := iter(frames)), itertools.islice(iterator, count - 1)
    suffix, most = path.suffix.lower(), MAX_GIF_PIXELS // (first.width * first.height)
    if suffix == ".gif" and count > most:
        raise InputError(
            f"a GIF of this size holds {most:,} frames, not {count:,}: "
            "choose a shorter part or a higher speed, or write an .mp4"
        )
    source = f"-f rawvideo -pix_fmt rgb24 -s {first.width}x{first.height} -r {per_second} -i -"
    with replacing(path) as unfinished:
        options = f"{source} {_FORMATS[suffix]}".split()
        _run_ffmpeg([*options, unfinished.absolute()], itertools.chain([first], later))


def _run_ffmpeg(arguments: list[str | Path], frames: Iterable[pygame.Surface]) -> None:
    """imageio_ffmpeg's own writer ignores how ffmpeg ends."""
    import imageio_ffmpeg

    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-xerror", "-v", "error", *arguments]
    with tempfile.TemporaryFile() as log:
        with (
            contextlib.suppress(BrokenPipeError),  # it has failed, and its log says why
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log) as ffmpeg,
        ):
            assert ffmpeg.stdin is not None
            ffmpeg.stdin.writelines(pygame.image.tobytes(frame, "RGB") for frame in frames)
        log.seek(0)
        complaint = log.readline().decode(errors="replace").strip()
    if ffmpeg.returncode or complaint:
        cause = complaint or f"it ended with code {ffmpeg.returncode}"
        raise OSError(errno.EIO, f"ffmpeg could not write the whole video: {cause}")
