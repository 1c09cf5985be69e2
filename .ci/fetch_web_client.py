"""Checks that the server whose greeting is given serves the lobby and a battle's page."""

import re
import sys
from http.client import HTTPConnection

port = int(re.search(r"127\.0\.0\.1:(\d+)", sys.argv[1])[1])


def fetch(path):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", path)
    if (response := connection.getresponse()).status != 200:
        sys.exit(f"{path} is not served: {response.status}")
    return response.read().decode()


named = re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css))"', fetch("/") + fetch("/battles/a"))
if not any(path.endswith(".js") for path in named):
    sys.exit("The page loads no script.")
for path in named:
    fetch(path)
