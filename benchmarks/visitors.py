"""A visitor to a running page, who uses its own routes as a browser does, or else `/ask`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
from gradio_client import Client, handle_file

PATIENCE = 600

Json = dict[str, Any]


class Visitor:
    def __init__(self, address: str, model: str, by_api: bool = False) -> None:
        self.model, self.api = model, None
        self.browser = httpx.Client(base_url=f"{address}/page", timeout=PATIENCE, trust_env=False)
        if by_api:
            self.api = Client(
                address,
                verbose=False,
                analytics_enabled=False,
                httpx_kwargs={"timeout": PATIENCE},
                ssl_verify=False,  # it is plain HTTP, yet each call would load every certificate
            )

    def post(self, route: str, **content: Any) -> Json:
        return self.browser.post(route, **content).raise_for_status().json()

    def show(self, photo: Path) -> Callable[[str], Json]:
        """Returns a way to ask about the photo."""
        if api := self.api:
            return lambda text: api.predict(handle_file(photo), text, self.model, api_name="/ask")
        sent = self.post("upload", params={"name": photo.name}, content=photo.read_bytes())
        case = {"photo": sent["ref"], "model": self.model}
        return lambda text: self.post("answer", json=case | {"question": text})

    def close(self) -> None:
        self.browser.close()
        if self.api:
            self.api.close()
