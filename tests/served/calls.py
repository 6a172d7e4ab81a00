"""What a visitor sends to a running page."""

import json
import time

from demo.server.temporary import temporary_folder

QUESTION = "What is left of the circle?"
QUEUE = 3
FORM = {"Content-Type": "multipart/form-data; boundary=b"}
FORM_START = b'--b\r\nContent-Disposition: form-data; name="files"; filename="me.png"\r\n\r\n'


def stored():
    return {file for file in temporary_folder().rglob("*") if file.is_file()}


def to_api(visitor, photo, **headers):
    files = {"files": ("me.png", photo.read_bytes())}
    return visitor.post("gradio_api/upload", files=files, headers=headers).json()[0]


def to_page(visitor, photo):
    reply = visitor.post("page/upload", params={"name": "me.png"}, content=photo.read_bytes())
    return reply.json()["ref"]


def join(visitor, path, model="tiny", **more):
    file = {"path": str(path), "meta": {"_type": "gradio.FileData"}} | more
    return visitor.post("gradio_api/call/ask", json={"data": [file, QUESTION, model]})


def answer_to(visitor, joined):
    """The result of a call to /ask, or None if it was refused."""
    if joined.status_code != 200:
        return None
    stream = visitor.get(f"gradio_api/call/ask/{joined.json()['event_id']}").text
    _, completed, result = stream.partition("event: complete\ndata: ")
    return json.loads(result)[0] if completed else None


def eventually(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)
