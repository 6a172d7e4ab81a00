"""The names that the page answers to. Each is only a header, on a request to our own server."""

import socket

import pytest

from demo.server import hosts
from demo.server.sign_in import class_password
from tests.served.calls import stored

ROUTES = ("", "config", "page/start", "page/photo?ref=scene:1", "page/static/viewer/dom.js")
FOREIGN = (
    "other.example",
    "other.example:7860",
    "localhost.other.example",
    "127.0.0.1.other.example",
    f"{socket.gethostname()}.other.example",
    "other.example@127.0.0.1",
    "[other",
    "",
)
OWN = ("localhost:7860", "LOCALHOST.", "[::1]:7860", "192.168.1.20:7860", socket.gethostname())


def answered(visitor, *names, header="Host"):
    replies = {name: visitor.get("page/waiting", headers={header: name}) for name in names}
    return [name for name, reply in replies.items() if reply.is_success]


def uploads(visitor, photo, **headers):
    """The statuses of an upload to the page and of one to /ask."""
    content = photo.read_bytes()
    replies = (
        visitor.post("page/upload?name=a.png", content=content, headers=headers),
        visitor.post("gradio_api/upload", files={"files": content}, headers=headers),
    )
    return [reply.status_code for reply in replies]


def test_it_answers_to_its_own_names_alone(visitor, caplog):
    assert answered(visitor, *OWN, *FOREIGN, "teacher.local") == list(OWN)
    assert answered(visitor, "other.example", header="X-Forwarded-Host") == []
    rebound = {"Host": "other.example", "Origin": "http://other.example"}
    for route in ROUTES:
        reply = visitor.get(route, headers=rebound)
        assert reply.status_code == 403 and "SAN_HOSTS" in reply.json()["detail"]
        assert not [name for name in reply.headers if name.startswith("access-control")]
    assert caplog.messages.count(reply.json()["detail"]) == 1


def test_another_site_s_page_can_neither_send_nor_read(visitor, scene_photo):
    before = stored()
    for site in ("https://other.example", "http://203.0.113.5", "http://localhost.example", "null"):
        assert uploads(visitor, scene_photo, Origin=site) == [403, 403]
        assert (
            visitor.post("page/train/start", json={}, headers={"Origin": site}).status_code == 403
        )
        assert "SAN_HOSTS" in visitor.get("gradio.js", headers={"Origin": site}).json()["detail"]
    assert stored() <= before
    for site in (str(visitor.base_url).rstrip("/"), "http://localhost:8000"):
        assert uploads(visitor, scene_photo, Origin=site) == [200, 200]

    def status(route, mode, **headers):
        fetched = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode}
        return visitor.get(route, headers=fetched | headers).status_code

    photo = "page/photo?ref=scene:1"
    assert status(photo, "no-cors") == status(photo, "no-cors", Referer="http://a.example/") == 403
    assert status(photo, "no-cors", Referer="http://localhost:8000/") == 200
    assert status("", "navigate", Referer="https://other.example/") == 200  # a link, or a frame


def test_san_hosts_names_a_proxy_or_an_embedding_site(start, scene_photo, monkeypatch):
    given = "Proxy.example, https://course.example:8443/week-3,*.uni.example,bücher.example,,"
    monkeypatch.setenv("SAN_HOSTS", given)
    visitor = start(root_path="https://root.example/san")
    named = ["proxy.example:443", "a.uni.example", "xn--bcher-kva.example", "root.example"]
    for header in ("Host", "X-Forwarded-Host"):
        assert answered(visitor, *named, "a.proxy.example", FOREIGN[0], header=header) == named
    assert answered(visitor, "") == []

    course = {"Origin": "https://course.example"}
    assert uploads(visitor, scene_photo, **course) == [200, 200]
    asking = course | {"Access-Control-Request-Method": "POST"}
    for reply in (visitor.options("page/answer", headers=asking), visitor.get("", headers=course)):
        assert reply.headers["Access-Control-Allow-Origin"] == course["Origin"]


def test_a_room_knows_it_by_any_local_name(visitor, scene_photo, monkeypatch):
    visitor.page.server_name = "0.0.0.0"  # as if it listened there
    monkeypatch.setattr(hosts, "_full_name", lambda: "lab12.uni.example")
    local = [*OWN, "Teacher.local:7860", "teacher", "teacher.lan", "lab12.uni.example"]
    assert answered(visitor, *local, *FOREIGN) == local
    for name in ("192.168.1.20:7860", "teacher.local:7860"):
        assert uploads(visitor, scene_photo, Host=name, Origin=f"http://{name}") == [200, 200]
        assert uploads(visitor, scene_photo, Host=name, Origin="http://a.example") == [403, 403]


def test_any_site_may_embed_a_space_but_not_use_a_sign_in(start, scene_photo, monkeypatch):
    monkeypatch.setattr(hosts, "get_space", lambda: "ada/san")
    visitor = start(**class_password("sesame"))
    visitor.post("login", data={"password": "sesame"})
    name = visitor.headers["Host"] = "ada-san.hf.space"
    assert uploads(visitor, scene_photo, Origin=f"https://{name}") == [200, 200]
    other = {"Origin": "https://other.example"}
    with pytest.warns(UserWarning, match="logged-out"):
        assert visitor.get("theme.css", headers=other).status_code == 200
        assert visitor.get("page/start", headers=other).status_code == 401
