"""The JSON that the viewer draws: a result's description, with its photo inside."""

import io
from base64 import b64encode
from typing import Any

from PIL import Image

from san_core.drawing.description import Description
from san_core.drawing.scale import colour_table
from san_core.language.catalogues import load_language
from san_core.system.messages import with_ids

LONGEST_SIDE = 1024
FEW_COLOURS = 4096  # a drawing, such as a scene, whose edges JPEG would smear


def viewer_json(
    photo: Image.Image, description: Description, style: str, language: str = "en"
) -> dict[str, Any]:
    colour_table(style)  # refuses a style that there is not
    small, file = photo.copy(), io.BytesIO()
    small.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    kind = "png" if small.getcolors(FEW_COLOURS) else "jpeg"
    small.save(file, kind, quality=90)
    say = load_language(language)
    words = {answer: say.gloss(answer) for answer, _ in description["top"]}
    catalogue = {"page": say.page, "sentences": say.sentences, "words": words}
    catalogue |= {"questions": say.questions, "things": say.things, "colours": say.colours}
    picture = data_url(file.getvalue(), kind)
    return {**with_ids(description), "photo": picture, "style": style, "catalogue": catalogue}


def data_url(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(picture).decode()}"
