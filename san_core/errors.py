"""The errors that a user can act on. Each message is one sentence: what is wrong, what to do."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

HOW_TO_REGISTER = "Register a class of your own first, or name its file with --plugin."

# torch raises a RuntimeError when memory runs out, so only its words tell that from a bug.
_NO_CPU_MEMORY = re.compile("DefaultCPUAllocator: |std::bad_alloc|Cannot allocate memory")
_NO_GPU_MEMORY = re.compile("(CUDA|CUDA error:|HIP|MPS backend) out of memory")


class InputError(ValueError):
    """A photo, question, setting or file that cannot be used."""

    @property
    def message(self) -> str:
        """As `str(error)`, but a `Message` keeps its id, by which it is translated."""
        return self.args[0]


class BackboneUnavailable(InputError):
    """A pretrained backbone is neither on this machine nor within reach."""


@contextmanager
def if_out_of_memory(advice: str) -> Iterator[None]:
    """Report memory running out as one sentence, which ends in `advice`. Also a decorator."""
    try:
        yield
    except (MemoryError, OSError, RuntimeError) as error:
        if _NO_GPU_MEMORY.search(str(error)):
            raise InputError(f"The GPU is out of memory: {advice}.") from error
        if isinstance(error, OSError):
            ran_out = error.errno == errno.ENOMEM
        else:
            ran_out = isinstance(error, MemoryError) or bool(_NO_CPU_MEMORY.search(str(error)))
        if not ran_out:
            raise
        raise InputError(f"The computer is out of memory: {advice}.") from error
