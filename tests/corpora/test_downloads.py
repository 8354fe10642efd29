import hashlib
import io
import json
import logging
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gistree.corpora.downloads import Download, fetch_all
from gistree.corpora.sources import load
from gistree.errors import GistreeError

buffer = io.BytesIO()
with zipfile.ZipFile(buffer, "w") as archive:
    archive.writestr("arxiv-dataset/val.txt", json.dumps({"article_id": "a", "article_text": ["salt is heavy ."]}))
ZIP = buffer.getvalue()
SHA256 = hashlib.sha256(ZIP).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:].rstrip("-"))
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(ZIP) - start)
        self.send_header("Content-Range", f"bytes {start}-{len(ZIP) - 1}/{len(ZIP)}")
        self.send_header("X-Linked-ETag", f'"{self.server.announced}"')
        self.end_headers()
        return start

    def do_GET(self):
        start = self.do_HEAD()
        self.server.starts.append(start)
        self.wfile.write(ZIP[start : self.server.cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.DOWNLOAD_CHUNK_SIZE", 10)
    monkeypatch.setattr("huggingface_hub.file_download.time.sleep", lambda _: None)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.starts, server.cut_at, server.announced = [], None, ""
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def download(folder, server, **settings):
    return [Download(folder, "raw/arxiv-dataset.zip", f"http://127.0.0.1:{server.server_port}/a.zip", **settings)]


def test_a_cut_off_download_resumes_and_unpacks(tmp_path, server):
    server.cut_at = 100
    with pytest.raises(GistreeError, match="Run again to resume"):
        fetch_all(download(tmp_path, server, sha256=SHA256))
    assert not list(tmp_path.glob("raw/arxiv*"))
    server.cut_at, server.starts = None, []
    for _ in range(2):
        fetch_all(download(tmp_path, server, sha256=SHA256))
    assert server.starts == [100]
    assert [paper.id for paper in load(tmp_path / "raw/arxiv-dataset/val.txt", "papers")] == ["a"]


@pytest.mark.parametrize("given, announced", [("0" * 64, ""), ("", "0" * 64)])
def test_a_wrong_checksum_leaves_nothing(tmp_path, server, given, announced):
    server.announced = announced
    with pytest.raises(GistreeError, match="wrong SHA-256"):
        fetch_all(download(tmp_path, server, sha256=given))
    assert not list((tmp_path / "raw").iterdir())


def test_a_local_copy_is_used(tmp_path, server):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/arxiv-dataset.zip").write_bytes(ZIP)
    fetch_all(download(tmp_path, server, sha256=SHA256))
    assert (tmp_path / "raw/arxiv-dataset/val.txt").exists()
    assert server.starts == []


def test_disk_is_checked_first(tmp_path, server, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("gistree"), "propagate", True)
    with caplog.at_level(logging.INFO, "gistree"), pytest.raises(GistreeError, match="GB more"):
        fetch_all(download(tmp_path, server, gigabytes=1e6))
    assert "needs about 1000000.0 GB" in caplog.text
    assert server.starts == []
