import os
import shutil
from dataclasses import replace
from threading import current_thread

import pytest
import torch
from PIL import Image

from san_core.backbones import features
from san_core.backbones.backbone import Backbone, backbone_spec
from san_core.backbones.features import FeatureCache, extract_features
from san_core.backbones.registry import FAMILIES, register_backbone
from san_core.backbones.sources import OWN
from san_core.photos.loading import read_photo
from san_core.photos.prefetching import loader_workers


class Counting(Backbone):
    seen = 0

    def __call__(self, photos):
        self.seen += len(photos)
        return super().__call__(photos)


@pytest.fixture
def backbone(random_checkpoint, empty_cache):
    model = random_checkpoint()
    return Counting(model.backbone, model.backbone_weights)


@pytest.fixture
def photos(scene_table, tmp_path):
    return sorted(shutil.copytree(scene_table.parent / "images", tmp_path / "images").iterdir())


def extracted(backbone, photos):
    """How many photos went through the backbone. What comes back must be what it gives."""
    before = backbone.seen
    found = extract_features(backbone, photos, progress=False).of(photos)
    computed = backbone.seen - before
    direct = backbone([read_photo(photo) for photo in photos]).float()
    torch.testing.assert_close(found, direct, atol=4e-3, rtol=0)
    return computed


def test_each_photo_is_computed_once_wherever_it_lies(backbone, photos):
    assert extracted(backbone, photos[:5] * 2) == 5
    assert extracted(backbone, photos[::-1]) == 7
    assert extracted(backbone, [photos[0].rename(photos[0].with_name("moved.png"))]) == 0


def test_a_changed_photo_is_noticed(backbone, photos):
    before = extract_features(backbone, photos, progress=False).fingerprint
    Image.new("RGB", (96, 96), "red").save(photos[3])
    assert extracted(backbone, photos) == 1
    assert extract_features(backbone, photos, progress=False).fingerprint != before


def test_a_changed_backbone_is_noticed(backbone, photos, random_checkpoint):
    extracted(backbone, photos)
    assert extracted(Counting(backbone.spec, random_checkpoint(1).backbone_weights), photos) == 12
    assert extracted(backbone, photos) == 0


def test_so_is_an_edit_that_shows_only_in_colour(photos, empty_cache, monkeypatch):
    def features_with(order):
        @register_backbone("mine")
        class Mine(torch.nn.Module):
            size, stride, channels = 96, 24, 3

            def forward(self, pixels):
                plain = pixels * spread + mean
                return torch.nn.functional.avg_pool2d((255 * plain).round()[:, order], 24)

        return extract_features(Backbone(backbone_spec("mine")), photos, False).of(photos)

    usual = backbone_spec("dinov2-small")
    mean, spread = (torch.tensor(three).view(3, 1, 1) for three in (usual.mean, usual.std))
    monkeypatch.setitem(FAMILIES, "mine", replace(FAMILIES["scenes"], source=OWN))
    rgb, bgr = features_with([0, 1, 2]), features_with([2, 1, 0])
    assert torch.equal(bgr, rgb.flip(-1)) and not torch.equal(bgr, rgb)


@pytest.mark.parametrize("file", ["keys_file", "features_file"])
def test_a_cache_that_was_cut_short_loses_only_its_last_row(backbone, photos, file):
    extracted(backbone, photos[:5])
    path = getattr(FeatureCache(backbone), file)
    path.write_bytes(path.read_bytes()[:-7])
    assert extracted(backbone, photos) == 8


@pytest.mark.parametrize("file", ["keys_file", "features_file", "checksums_file"])
@pytest.mark.parametrize("filling", [b"\0", b"\xff"], ids=["zeros", "NaN"])
def test_a_damaged_row_is_computed_again_and_no_other(backbone, photos, file, filling):
    extracted(backbone, photos)
    path = getattr(FeatureCache(backbone), file)
    content = bytearray(path.read_bytes())
    row = len(content) // len(photos)
    content[3 * row + 2 : 4 * row + 2] = filling * row
    path.write_bytes(content)
    assert [extracted(backbone, photos) for _ in range(2)] == [2, 0]


def test_under_torchrun_spare_cores_decode_the_photos(backbone, photos, monkeypatch):
    def noting_the_thread(path):
        threads.add(current_thread())
        return read_photo(path)

    threads = set()
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "4")
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(features, "CHUNK", 5)
    extract_features(backbone, photos, progress=False, picture_of=noting_the_thread)
    assert loader_workers() == 3 and threads and current_thread() not in threads
    assert extracted(backbone, photos) == 0


def test_a_stopped_extraction_keeps_its_finished_chunks(backbone, photos, monkeypatch):
    def until_the_sixth(path):
        if path == photos[5]:
            raise KeyboardInterrupt
        return read_photo(path)

    monkeypatch.setattr(features, "CHUNK", 2)
    with pytest.raises(KeyboardInterrupt):
        extract_features(backbone, photos, progress=False, picture_of=until_the_sixth)
    assert extracted(backbone, photos) == 8


def test_two_processes_each_compute_their_share(backbone, photos):
    def the_other():
        assert backbone.seen == 6
        extract_features(backbone, photos, False, slice(1, None, 2))

    extract_features(backbone, photos, False, slice(0, None, 2), barrier=the_other)
    assert backbone.seen == 12
    assert extracted(backbone, photos) == 0


def test_chosen_regions_of_each_photo(backbone, photos):
    found, cells = extract_features(backbone, photos, False), torch.tensor([[3, 0], [1, 2]])
    expected = found.of(photos[:2])[torch.arange(2)[:, None], cells]
    assert torch.equal(found.of(photos[:2], cells.numpy()), expected)
