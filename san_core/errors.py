"""The errors that a user can act on. Each message is one sentence: what is wrong, what to do."""


class InputError(ValueError):
    """A photo, question, setting or file that cannot be used."""


class BackboneUnavailable(InputError):
    """A pretrained backbone is neither on this machine nor within reach."""
