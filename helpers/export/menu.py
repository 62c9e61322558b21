"""A Jupyter server extension for the export menu, whose own route takes no name with a hyphen."""

from typing import Any

from jupyter_server.base.handlers import path_regex
from jupyter_server.nbconvert.handlers import NbconvertFileHandler
from jupyter_server.utils import url_path_join


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    route = url_path_join(server.base_url, rf"/nbconvert/(?P<format>report-\w+){path_regex}")
    server.web_app.add_handlers(".*$", [(route, NbconvertFileHandler)])
