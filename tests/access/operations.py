from tests.access.rules import PUBLIC, Rule

URLS = {"health": Rule(PUBLIC)}
