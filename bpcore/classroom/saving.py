"""A Jupyter server extension: a saved lesson keeps its explorers as still pictures.

A saved widget would reopen as "model not found". Outputs that are not ours are left alone.
"""

from typing import Any


def keep_stills(notebook: dict[str, Any]) -> None:
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "".join(data.get("text/html", "")).startswith('<div class="bpcore-still">'):
                data.pop("application/vnd.jupyter.widget-view+json", None)


def before_saving(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook":
        keep_stills(model.get("content") or {})


def _load_jupyter_server_extension(server: Any) -> None:
    # Not yet: an extension that loads later, such as jupytext, may replace the contents manager.
    server.io_loop.add_callback(
        lambda: server.contents_manager.register_pre_save_hook(before_saving)
    )
