"""The choice of device, on machines that are only described here."""

import pytest
import torch

from san_core.errors import InputError
from san_core.system.device import best_device

SECOND_OF_TWO = {"WORLD_SIZE": "2", "LOCAL_RANK": "1"}


@pytest.fixture
def device_of(monkeypatch):
    def choose(gpus=0, mps=False, **variables):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: gpus > 0)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        for name, value in ({"SAN_DEVICE": ""} | variables).items():
            monkeypatch.setenv(name, value)
        return str(best_device())

    return choose


@pytest.mark.parametrize(
    ("machine", "device"),
    [
        ({}, "cpu"),
        ({"gpus": 1}, "cuda:0"),
        ({"mps": True}, "mps"),
        ({"gpus": 1, "SAN_DEVICE": "cpu"}, "cpu"),
        ({"gpus": 2, **SECOND_OF_TWO}, "cuda:1"),
        ({"gpus": 2, "SAN_DEVICE": "cuda", **SECOND_OF_TWO}, "cuda:1"),
        ({"mps": True, **SECOND_OF_TWO}, "cpu"),
    ],
)
def test_the_best_device(device_of, machine, device):
    assert device_of(**machine) == device


def test_a_device_that_is_not_there_is_refused(device_of):
    with pytest.raises(InputError, match="'cuda': here it can be mps or cpu"):
        device_of(mps=True, SAN_DEVICE="cuda")
    with pytest.raises(InputError, match="more processes than GPUs"):
        device_of(gpus=1, **SECOND_OF_TWO)
