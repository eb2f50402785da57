"""Colours that are too dark to see against the sky."""

import numpy as np

from .errors import warn
from .points import Floats

_DARKEST_VISIBLE = 72
_PLAINLY_VISIBLE = 104
_SHARE_WORTH_A_WARNING = 0.05
_LIGHTENED_FLOOR = 190


def _brightness(colors: Floats) -> Floats:
    """By luma alone, pure blue would count as dark."""
    result: Floats = (colors.max(axis=1) + colors @ [0.2126, 0.7152, 0.0722]) / 2
    return result


def warn_if_dark(colors: Floats, may_be_background: bool) -> None:
    share = float(np.mean(_brightness(colors) < _DARKEST_VISIBLE))
    if share >= _SHARE_WORTH_A_WARNING:
        warn(
            f"{share:.0%} of the points are too dark to see against the sky; "
            "--lighten lifts them and keeps their hues, and --color white paints every point"
            + ("; if they are the ground, --background auto leaves them out" if may_be_background else "")
        )


def lightened(colors: Floats) -> Floats:
    """Lift the colours that are too dark to see, keeping their hues and their order. Black alone becomes white."""
    value = colors.max(axis=1, keepdims=True)
    standing = ((value + 8) / (np.percentile(value, 90) + 8)).clip(0, 1)
    lifted = np.maximum(value, _LIGHTENED_FLOOR + (255 - _LIGHTENED_FLOOR) * standing)
    # The faint tint of a printer's black, or of JPEG noise, must not grow into a colour.
    chroma = value - colors.min(axis=1, keepdims=True)
    gain = 1 + (lifted / np.maximum(value, 1) - 1) * ((chroma - 8) / 32).clip(0, 1)
    bright = (lifted - (value - colors) * gain).clip(0, 255)
    # The lift fades out, so that a gradient gains no edge.
    need = np.interp(_brightness(colors), (_DARKEST_VISIBLE, _PLAINLY_VISIBLE), (1, 0))
    result: Floats = colors + (bright - colors) * need[:, None]
    return result
