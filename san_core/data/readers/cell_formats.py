"""Numbers and times as Excel shows them. In a format that is not known here, a value is kept."""

import re
from datetime import time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext

SECTION = re.compile(r'(?:"[^"]*+"|\\.|[^;])++')  # for positive numbers, negative ones and zero
# "text", \x and [$€-407] show their group; _x, *x and [Red] are spacing and colour.
LITERAL = re.compile(
    r'"([^"]*+)"|\\(.)|\[\$([^]-]*+)[^]]*+\]|([-+ ()$£€¥%])|[_*].|\[[a-zA-Z]\w++\]'
)
AFFIX = f"(?:{LITERAL.pattern})*+"
DIGITS = r"(?P<whole>[#0]++(?:,[#0]++)*+)(?:\.(?P<decimals>0*+#*+))?"
NUMBER = re.compile(f"(?P<before>{AFFIX})(?:(?i:general)|{DIGITS})(?P<after>{AFFIX})")
TIME = re.compile(r"(?:(hh?|\[hh?\]):)?mm(:ss)?( ?am/pm)?")


def _digits(number: Decimal, whole: str, decimals: str) -> str:
    """A 0 in the format is always shown, and a # only where it counts."""
    with localcontext(rounding=ROUND_HALF_UP):
        left, _, right = f"{number:.{len(decimals)}f}".partition(".")
    left = left.lstrip("0").zfill(whole.count("0"))
    right = right.rstrip("0").ljust(decimals.count("0"), "0")
    if "," in whole:
        left = re.sub(r"\d{3}\B", r"\g<0>,", left[::-1])[::-1]
    return f"{left}.{right}".rstrip(".") or "0"


def shown_number(value: float, number_format: str) -> str:
    kept = f"{value:.15g}"  # Excel keeps 15 digits
    if number_format == "General" or re.search(r"\[[<=>]", number_format):  # as in [>100]
        return kept
    sections = dict(enumerate(SECTION.findall(number_format)))
    at = 0 if value > 0 else 1 if value < 0 else 2
    if sections.get(at, "@") == "@":  # which is for text
        at = 0
    if not (found := NUMBER.fullmatch(sections.get(at, ""))):
        return kept
    before, after = (LITERAL.findall(found[side]) for side in ("before", "after"))
    percent = any(bare == "%" for *_, bare in before + after)
    digits = f"{abs(value) * (100 if percent else 1):.15g}"
    if found["whole"]:
        digits = _digits(Decimal(digits), found["whole"], found["decimals"] or "")
    sign = "-" if value < 0 and at == 0 and digits.strip("0.,") else ""
    return "".join([sign, *map("".join, before), digits, *map("".join, after)]).strip()


def shown_time(value: time | timedelta, number_format: str) -> str:
    plain = re.sub(r'\[\$-[^]]*+\]|["\\]|;@', "", number_format.lower())
    if not (found := TIME.fullmatch(plain)) or str(value).startswith("-"):
        return str(value)
    if isinstance(value, time):
        value = timedelta(hours=value.hour, minutes=value.minute, seconds=value.second)
    minutes, second = divmod(round(value.total_seconds()), 60)
    hour, minute = divmod(minutes, 60)
    hours, seconds, half = found.groups("")
    if half:
        hour, half = hour % 12 or 12, half.replace("am/pm", "AM" if hour < 12 else "PM")
    shown = f"{hour:0{hours.count('h')}}:" if hours else ""
    return f"{shown}{minute:02}" + f":{second:02}" * bool(seconds) + half
