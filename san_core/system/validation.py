"""Settings whose annotations say what they allow. pydantic checks them, and we word the refusal."""

import reprlib
from dataclasses import fields
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import Field, TypeAdapter, ValidationError

from san_core.errors import InputError

LARGEST = 10**18
KINDS = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}


def between(low: int, high: int = LARGEST) -> Any:
    return Field(ge=low, le=high, description=f"from {low} to {high:,}")


POSITIVE = Field(gt=0, le=LARGEST, description=f"more than 0 and at most {LARGEST:,}")
Count = Annotated[int, between(0)]
Amount = Annotated[float, between(0)]
Share = Annotated[float, Field(ge=0, lt=1, description="from 0 to below 1")]


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


def require_valid(name: str, value: Any, annotation: Any) -> None:
    plain = value if type(value) in KINDS else None  # NumPy's numbers, say, could not be saved
    try:
        _adapter(annotation).validate_python(plain, strict=True)
    except ValidationError as error:
        kind, *limits = get_args(annotation) or (annotation,)
        if get_origin(annotation) is Literal:
            wanted = f"one of {', '.join(get_args(annotation))}"
        else:
            of_another_kind = error.errors()[0]["type"].endswith("_type")
            wanted = KINDS[kind] if of_another_kind else limits[0].description
        raise InputError(f"{name} must be {wanted}, not {reprlib.repr(value)}.") from None


def require_valid_fields(settings: Any) -> None:
    """Of a dataclass."""
    for field in fields(settings):
        require_valid(field.name, getattr(settings, field.name), field.type)
