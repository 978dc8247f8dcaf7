"""The locust load test. Your own locustfile builds on `tripeaks_loadtest.users`.

Importing locust patches the whole process, so this module does not, and nor do `people/`, `rows`,
`steps`, `readings` or `report`.
"""

KEY_VARIABLE = "TRIPEAKS_LOAD_TEST_KEY"
