"""Tango's icon: a shopping bag with rising bars. The installers' icons come from this drawing too."""

from PIL import Image, ImageDraw

TEAL = "#0f8b8d"
WHITE = "#ffffff"
ORANGE = "#ff7a1a"
CLEAR = (0, 0, 0, 0)
# Drawn large and scaled down, because Pillow's shapes have no smooth edges of their own.
CANVAS = 1024


def draw_icon(size: int = 64, *, attention: bool = False) -> Image.Image:
    image = Image.new("RGBA", (CANVAS, CANVAS), CLEAR)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((32, 32, 991, 991), radius=224, fill=TEAL)
    pen.arc((352, 160, 671, 479), start=180, end=360, fill=WHITE, width=64)
    pen.rounded_rectangle((192, 320, 831, 863), radius=80, fill=WHITE)
    for left, top in ((288, 640), (448, 544), (608, 432)):
        pen.rounded_rectangle((left, top, left + 127, 767), radius=24, fill=TEAL)
    if attention:
        # The gap around the dot changes the outline, so the state does not rest on colour alone.
        pen.ellipse((528, -64, 1087, 495), fill=CLEAR)
        pen.ellipse((592, 0, 1023, 431), fill=ORANGE)
    return image.resize((size, size), Image.Resampling.LANCZOS)
