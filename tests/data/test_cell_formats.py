"""A workbook's numbers and times, as Excel shows them."""

from datetime import time

import pytest

from san_core.data.readers.cell_formats import shown_number, shown_time


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (2.75, "0.##", "2.75"),
        (1234.75, "#,##0.###", "1,234.75"),
        (123456, "#,##0", "123,456"),
        (2.5, "0", "3"),
        (-2.5, "0", "-3"),
        (1.005, "0.00", "1.01"),
        (0.125, "0%", "13%"),
        (0.285, "0%", "29%"),
        (5, '0"%"', "5%"),
        (5, '0" kg"', "5 kg"),
        (2.5, r"General\ \k\g", "2.5 kg"),
        (-5, '"$"0.00', "-$5.00"),
        (-5, r"0_);[Red]\(0\)", "(5)"),
        (5, r"#,##0.00\ [$€-407]", "5.00 €"),
        (0, "#,###", "0"),
    ],
)
def test_a_number_in_its_format(value, number_format, shown):
    assert shown_number(value, number_format) == shown


@pytest.mark.parametrize(
    "number_format", ["0.00E+00", "# ?/?", "0 ?/?", '0.0,"k"', "000-0000", "[<9]0;0.0", "@", ""]
)
def test_an_unknown_format_keeps_the_value(number_format):
    assert shown_number(1234.75, number_format) == "1234.75"


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (time(15), "h:mm AM/PM", "3:00 PM"),
        (time(0, 5, 9), r"[$-409]h:mm:ss\ AM/PM;@", "12:05:09 AM"),
        (time(0, 30), "h:mm", "0:30"),
        (time(9, 30), "hh:mm", "09:30"),
        (time(0, 3, 20), "mm:ss", "03:20"),
        (time(9, 30, 15), 'h"h"', "09:30:15"),
    ],
)
def test_a_time_in_its_format(value, number_format, shown):
    assert shown_time(value, number_format) == shown
