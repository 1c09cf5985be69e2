"""Checks that the server whose greeting is given serves the checkout's whole web client."""

import re
import sys
from http.client import HTTPConnection
from pathlib import Path

WEB = Path(__file__).parents[1] / "clients/warlog_client/web"
port = int(re.search(r"127\.0\.0\.1:(\d+)", sys.argv[1])[1])


def fetch(path):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", path)
    if (response := connection.getresponse()).status != 200:
        sys.exit(f"{path} is not served: {response.status}")
    return response.read().decode()


named = re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css))"', fetch("/"))
if not any(path.endswith(".js") for path in named):
    sys.exit("The page loads no script.")
for path in named:
    fetch(path)
