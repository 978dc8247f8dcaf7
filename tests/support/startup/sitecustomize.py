"""Python runs this as it starts any process of the tests: `conftest.py` puts it on the path."""

import gc

# Most of these processes do little but import, and a quarter of that time would go on collections.
gc.set_threshold(50_000)
