"""Locust, with our locustfile unless it is given another. `tripeaks loadtest` runs this."""

import os
import sys
from pathlib import Path

from locust.main import main

# Locust answers `--help` before it reads a locustfile, so our flags must be added first.
from tripeaks_loadtest import users  # noqa: F401

sys.argv[0] = "tripeaks loadtest"
os.environ.setdefault("LOCUST_LOCUSTFILE", str(Path(__file__).with_name("locustfile.py")))
main()  # type: ignore[no-untyped-call]
