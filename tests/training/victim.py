"""A training process that is killed, with no chance to clear up, at a chosen line of its work."""

import os
import signal
import sys

import torch._dynamo  # noqa: F401 - like the tokenizer, loaded once for all the forks

from san_core import checkpoint
from san_core.backbones import features
from san_core.system import writing
from san_core.training import loop, resume
from san_core.words.text import tokenize

FILES = {module.__file__ for module in (checkpoint, features, loop, resume, writing)}

tokenize("warm")


def train_until(function, lines, cache, *arguments):
    """Die `lines` lines after `function` is first entered."""
    os.environ["SAN_CACHE"], features.CHUNK = str(cache), 2
    begun = False

    def count(frame, event, _):
        nonlocal begun, lines
        begun = begun or frame.f_code.co_name == function
        lines -= begun and event == "line"
        if lines < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        in_a_body = not frame.f_code.co_name.startswith("<")  # comprehensions would swamp the rest
        return count if frame.f_code.co_filename in FILES and in_a_body else None

    sys.settrace(count)
    loop.train(*arguments, progress=False)
